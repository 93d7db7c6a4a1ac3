// Synchronous output, and the care of descriptors that are shared with other processes. The state
// here is the process's. Main thread only.

#ifndef GYRE_SRC_LOOP_STDIO_H_
#define GYRE_SRC_LOOP_STDIO_H_

#include <string>
#include <string_view>

namespace gyre::loop {

// Waits for room if need be. Returns 0 or a libuv code.
int WriteFully(int fd, std::string_view bytes);

// Whether a pipe or socket would take that many bytes now, in one piece.
bool HasRoom(int fd, size_t size);

// Notes which standard descriptors are blocking, and calls RestoreStdioOnFatalSignals().
void SaveStdioModes();

// Puts back what was noted, and takes the terminal out of raw mode. Safe in a signal handler.
void RestoreStdioModes();

// Has RestoreStdioModes() write a short text to standard output, to undo a terminal mode that an
// escape sequence set.
void SetRestoringText(const std::string& text);

// Once modes are saved, covers each fatal signal that has its default action now.
void RestoreStdioOnFatalSignals();

// Gives `handler` the signal whenever the program has no listener for it.
void InterceptSignal(int signal, void (*handler)(int));

// What the signal would have done unintercepted. Safe in a signal handler.
void DieOfSignal(int signal);

}  // namespace gyre::loop

#endif  // GYRE_SRC_LOOP_STDIO_H_
