// The files in memory that a run's plan, journal and output pass through.

#ifndef GYRE_SRC_EXPLORE_MEMORY_FILES_H_
#define GYRE_SRC_EXPLORE_MEMORY_FILES_H_

#include <cstdint>
#include <string>

namespace gyre::explore {

int NewMemoryFile();
// Empties the file.
std::string TakeContents(int fd);

// Of long output, only the start and the end are kept. Frees the rest, unnoticed by the writer.
void TrimOutput(int fd);
// In bytes.
int64_t OmittedOf(int fd);
std::string TakeOutput(int fd);

}  // namespace gyre::explore

#endif  // GYRE_SRC_EXPLORE_MEMORY_FILES_H_
