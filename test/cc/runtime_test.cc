#include <gmock/gmock.h>

#include "test/cc/runtime_fixture.h"

namespace gyre {
namespace {

using testing::ElementsAre;
using testing::IsEmpty;

TEST_F(RuntimeTest, RunsACheckpointAfterEachCallback) {
  EXPECT_EQ(Run(R"(for (const name of 'ab') {
                     setImmediate(() => {
                       queueMicrotask(() => log(`microtask ${name}`));
                       process.nextTick(log, `tick ${name}`);
                     });
                   })"),
            0);
  EXPECT_THAT(logged(), ElementsAre("tick a", "microtask a", "tick b", "microtask b"));
}

TEST_F(RuntimeTest, GoesOnAfterAHandledException) {
  EXPECT_EQ(Run(R"(process.on('uncaughtException', (error) => log(error));
                   fs.stat('/', () => { setImmediate(log, 'after'); throw 'thrown'; });)"),
            0);
  EXPECT_THAT(logged(), ElementsAre("thrown", "after"));
}

TEST_F(RuntimeTest, FinishesACompilationBeforeExit) {
  Run(R"(WebAssembly.compile(Uint8Array.of(0, 97, 115, 109, 1, 0, 0, 0)).then(() => log('done'));
         process.on('exit', () => log('exit'));)");
  EXPECT_THAT(logged(), ElementsAre("done", "exit"));
}

TEST_F(RuntimeTest, ExitRunsNoMoreJavaScript) {
  EXPECT_EQ(Run(R"(setImmediate(log, 'immediate');
                   queueMicrotask(() => { try { process.exit(3); } finally { log('finally'); } });
                   queueMicrotask(() => log('microtask'));)"),
            3);
  EXPECT_THAT(logged(), IsEmpty());
}

// The fixture checks that nothing is left of what these programs abandon.
using TeardownTest = RuntimeTest;

TEST_F(TeardownTest, FreesARuntimeThatNeverRan) {
  Start("log('ran')");
  Stop();
  EXPECT_THAT(logged(), IsEmpty());
}

TEST_F(TeardownTest, WaitsForJobsAndDropsTheirCallbacks) {
  Run(R"(const done = () => log('done');
         for (let i = 0; i < 20; i++) fs.readFile('/proc/self/status', done);
         require('crypto').pbkdf2('secret', 'salt', 1000, 32, 'sha256', done);
         zlib.gzip(Buffer.alloc(1e6), done);
         process.exit();)");
  EXPECT_THAT(loop().jobs(), testing::SizeIs(testing::Ge(21)));
  Stop();
  EXPECT_THAT(logged(), IsEmpty());
}

TEST_F(TeardownTest, ClosesSocketsWithWritesUnderWay) {
  Run(R"(const server = net.createServer((socket) => {
           socket.on('close', () => log('close')).write(Buffer.alloc(32 << 20), () => log('wrote'));
           process.exit();
         }).listen(0, '127.0.0.1', () => net.connect(server.address().port, '127.0.0.1'));)");
  EXPECT_THAT(loop().handles(), testing::SizeIs(testing::Ge(3)));
  Stop();
  EXPECT_THAT(logged(), IsEmpty());
}

TEST_F(TeardownTest, ClosesWatchersPortsSignalsAndChildren) {
  Run(R"(fs.watch('/proc/self', () => log('change'));
         const { port1, port2 } = new MessageChannel();
         port1.on('message', log);
         port2.postMessage('message');
         process.on('SIGUSR2', () => log('signal'));
         child_process.spawn('true').on('close', () => log('close'));
         process.exit();)");
  EXPECT_THAT(loop().handles(), testing::SizeIs(testing::Ge(4)));
  Stop();
  EXPECT_THAT(logged(), IsEmpty());
}

TEST_F(TeardownTest, FreesContextsAndNativeObjectsThatAreStillReachable) {
  EXPECT_EQ(Run(R"(globalThis.kept = [
                     vm.createContext(), new vm.Script('1'), zlib.createBrotliCompress(),
                     require('crypto').createHash('sha256'),
                     require('crypto').generateKeyPairSync('ed25519'),
                   ];
                   log(`${kept.length}`);)"),
            0);
  EXPECT_THAT(logged(), ElementsAre("5"));
}

TEST_F(TeardownTest, DropsAWaitThatHasNotTimedOut) {
  Run(R"(const cell = new Int32Array(new SharedArrayBuffer(4));
         Atomics.waitAsync(cell, 0, 0, 1e7).value.then(log);)");
  Stop();
  EXPECT_THAT(logged(), IsEmpty());
}

}  // namespace
}  // namespace gyre
