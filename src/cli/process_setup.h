// Puts the process in the state that Node programs expect, whatever its parent left.

#ifndef GYRE_SRC_CLI_PROCESS_SETUP_H_
#define GYRE_SRC_CLI_PROCESS_SETUP_H_

namespace gyre::cli {

// Call it first, before any thread starts or any descriptor is opened.
void SetUpProcess();

}  // namespace gyre::cli

#endif  // GYRE_SRC_CLI_PROCESS_SETUP_H_
