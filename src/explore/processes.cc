#include "src/explore/processes.h"

#include <dirent.h>
#include <fcntl.h>
#include <unistd.h>

#include <algorithm>
#include <array>
#include <cstdlib>
#include <filesystem>
#include <utility>

#include "absl/strings/ascii.h"
#include "absl/strings/match.h"
#include "absl/strings/numbers.h"
#include "absl/strings/str_cat.h"
#include "absl/strings/str_split.h"

namespace gyre::explore {
namespace {

// A stream would abort on the error that a read gets once the process has ended.
std::string Read(const std::string& path) {
  std::string text;
  std::array<char, 4096> piece;
  const int fd = open(path.c_str(), O_RDONLY | O_CLOEXEC);
  if (fd < 0) return text;
  for (ssize_t size = 0; (size = read(fd, piece.data(), piece.size())) > 0;) {
    text.append(piece.data(), size);
  }
  close(fd);
  return text;
}

std::string ReadOfThread(pid_t process, pid_t thread, std::string_view file) {
  return Read(absl::StrCat("/proc/", process, "/task/", thread, "/", file));
}

std::vector<pid_t> NumberedEntries(const std::string& folder) {
  std::vector<pid_t> ids;
  DIR* entries = opendir(folder.c_str());
  if (entries == nullptr) return ids;
  while (const dirent* entry = readdir(entries)) {
    if (pid_t id = 0; absl::SimpleAtoi(entry->d_name, &id)) ids.push_back(id);
  }
  closedir(entries);
  return ids;
}

}  // namespace

ThreadView ThreadView::Of(pid_t process, pid_t thread) {
  // "id (name) state ...", where the name may hold anything.
  const std::string stat = ReadOfThread(process, thread, "stat");
  const size_t start = stat.find('(');
  const size_t end = stat.rfind(") ");
  if (end == std::string::npos) return {};
  ThreadView view = {.state = State::kBusy, .name = stat.substr(start + 1, end - start - 1)};
  const char letter = stat[end + 2];
  if (letter == 'S' || letter == 'I') view.state = State::kAsleep;
  if (letter == 'T' || letter == 't') view.state = State::kStopped;
  if (letter == 'Z' || letter == 'X') view.state = State::kEnded;
  return view;
}

std::string ProgressOf(pid_t process, pid_t thread) {
  return ReadOfThread(process, thread, "schedstat");
}

Micros WorkOf(pid_t process, pid_t thread) {
  return std::strtoll(ProgressOf(process, thread).c_str(), nullptr, 10) / 1000;
}

std::vector<pid_t> ThreadsOf(pid_t process) {
  return NumberedEntries(absl::StrCat("/proc/", process, "/task"));
}

std::vector<pid_t> ChildrenOf(pid_t process, pid_t thread) {
  std::vector<pid_t> ids;
  const std::string list = ReadOfThread(process, thread, "children");
  for (const std::string_view word : absl::StrSplit(list, ' ')) {
    if (pid_t id = 0; absl::SimpleAtoi(word, &id)) ids.push_back(id);
  }
  return ids;
}

Awaited WhatWakes(pid_t process) {
  const std::string function = ReadOfThread(process, process, "wchan");
  if (function == "do_wait") return Awaited::kChild;
  const bool on_pipe = absl::StrContains(function, "pipe_") || function.starts_with("unix_stream");
  return on_pipe ? Awaited::kPipe : Awaited::kAnything;
}

std::string ProgramOf(pid_t process) {
  std::error_code ignored;
  return std::filesystem::read_symlink(absl::StrCat("/proc/", process, "/exe"), ignored);
}

std::string CommandOf(pid_t process) {
  std::string words = Read(absl::StrCat("/proc/", process, "/cmdline"));
  std::ranges::replace(words, '\0', ' ');
  return std::string(absl::StripAsciiWhitespace(words));
}

std::optional<std::string> FindInEnvironment(pid_t process, std::string_view start) {
  const std::string entries = Read(absl::StrCat("/proc/", process, "/environ"));
  const size_t found = entries.find(start);
  if (found == std::string::npos) return std::nullopt;
  return entries.c_str() + found + start.size();
}

std::vector<pid_t> ProcessesSince(pid_t& newest) {
  const std::string load = Read("/proc/loadavg");
  pid_t last = 0;
  if (!absl::SimpleAtoi(load.substr(load.rfind(' ') + 1), &last) || last == newest) return {};
  const pid_t first = std::exchange(newest, last);
  std::vector<pid_t> ids = NumberedEntries("/proc");
  // Ids start again from the bottom once they are used up.
  std::erase_if(ids, [&](pid_t id) {
    return first < last ? id <= first || id > last : id <= first && id > last;
  });
  return ids;
}

}  // namespace gyre::explore
