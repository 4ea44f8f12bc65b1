#include "test/client/subprocess.h"

#include <fcntl.h>
#include <pty.h>
#include <spawn.h>
#include <sys/wait.h>
#include <unistd.h>

#include <array>
#include <cerrno>
#include <cstdlib>
#include <system_error>

#include "test/support/temp_directory.h"

namespace pairing::test {
namespace {

int Checked(int result, const char* what) {
  if (result < 0) throw std::system_error(errno, std::generic_category(), what);
  return result;
}

// A terminal ends in an error and a file in a read of nothing.
std::string ReadAndClose(int descriptor) {
  std::string text;
  std::array<char, 4096> buffer{};
  for (ssize_t size = 0; (size = read(descriptor, buffer.data(), buffer.size())) > 0;) text.append(buffer.data(), size);
  close(descriptor);
  return text;
}

int Open(const std::string& path, int mode) { return Checked(open(path.c_str(), mode | O_CLOEXEC), "open"); }

}  // namespace

Finished RunToEnd(const std::vector<std::string>& command, const std::string& input, Stderr err) {
  const TempDirectory scratch;
  std::array<int, 3> streams = {Open(scratch.Write("in", input), O_RDONLY), Open(scratch.Write("out", ""), O_WRONLY)};
  int err_reader = -1;
  if (err == Stderr::kTerminal) {
    Checked(openpty(&err_reader, &streams[2], nullptr, nullptr, nullptr), "openpty");
  } else {
    streams[2] = Open(scratch.Write("err", ""), O_WRONLY);
    err_reader = Open(scratch.Path("err"), O_RDONLY);
  }

  posix_spawn_file_actions_t actions;
  posix_spawn_file_actions_init(&actions);
  for (int i = 0; i < 3; ++i) posix_spawn_file_actions_adddup2(&actions, streams[i], i);
  std::vector<char*> argv(command.size() + 1);
  for (size_t i = 0; i < command.size(); ++i) argv[i] = const_cast<char*>(command[i].c_str());
  pid_t pid = 0;
  const int error = posix_spawnp(&pid, argv[0], &actions, nullptr, argv.data(), environ);
  posix_spawn_file_actions_destroy(&actions);
  for (const int stream : streams) close(stream);
  if (error != 0) throw std::system_error(error, std::generic_category(), command[0]);

  int status = 0;
  Checked(waitpid(pid, &status, 0), "waitpid");
  return {WIFEXITED(status) ? WEXITSTATUS(status) : 128 + WTERMSIG(status),
          ReadAndClose(Open(scratch.Path("out"), O_RDONLY)), ReadAndClose(err_reader)};
}

}  // namespace pairing::test
