// Puts the process in the state that Node programs expect, whatever its parent left.

#ifndef GYRE_SRC_CLI_PROCESS_SETUP_H_
#define GYRE_SRC_CLI_PROCESS_SETUP_H_

#include <cstdint>
#include <string>
#include <vector>

namespace gyre::cli {

// Call it first, before any thread starts or any descriptor is opened.
void SetUpProcess();

// The lowest address that the main thread's JavaScript may use, or 0 to leave that to V8.
uintptr_t MainStackLimit(const std::vector<std::string>& engine_flags);

}  // namespace gyre::cli

#endif  // GYRE_SRC_CLI_PROCESS_SETUP_H_
