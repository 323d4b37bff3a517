#include <fcntl.h>
#include <unistd.h>

#include <cerrno>
#include <memory>
#include <string>
#include <utility>

#include "absl/strings/numbers.h"
#include "absl/strings/str_cat.h"
#include "base/status_macros.h"
#include "base/wording.h"
#include "client/client.h"
#include "coordinator/server.h"
#include "program/pool.h"
#include "program/servers.h"
#include "protocol/access_file.h"
#include "system/files.h"
#include "system/interrupt.h"
#include "system/log.h"
#include "system/process.h"
#include "system/run_folder.h"

namespace faultgrid {
namespace {

constexpr absl::Duration kIdleExit = absl::Seconds(30);
constexpr const char* kLoopback = "127.0.0.1";

struct HostAndPort {
  std::string host;
  int port = 0;
};

absl::StatusOr<HostAndPort> ParseAddress(const std::string& text) {
  const size_t colon = text.rfind(':');
  HostAndPort address{.host = colon == 0 ? "[::]" : text.substr(0, colon)};
  if (colon == std::string::npos || !absl::SimpleAtoi(text.substr(colon + 1), &address.port) ||
      address.port < 0 || address.port > 65535) {
    return absl::InvalidArgumentError(
        absl::StrCat("--listen takes a host and a port, such as 0.0.0.0:7421; not '", text, "'"));
  }
  return address;
}

// Takes the store, from an idle on-demand coordinator if need be.
absl::StatusOr<RunFolder> TakeStore(const ServeCommand& command) {
  ASSIGN_OR_RETURN(RunFolder folder, RunFolder::Create(command.store));
  if (!command.on_demand && absl::IsAlreadyExists(folder.CheckFree())) {
    Client holder({.endpoint = {.store = command.store}, .local = ClientOptions::Local::kFind});
    if (const auto status = holder.GetStatus(); status.ok() && status->on_demand()) {
      holder.Stop(/*only_if_idle=*/true).IgnoreError();  // If it stays, Lock names it.
    }
  }
  RETURN_IF_ERROR(folder.Lock());
  return folder;
}

// Starts the server with TCP as well, and writes the access file.
absl::StatusOr<std::unique_ptr<Server>> StartWithTcp(const ServeCommand& command,
                                                     ServerOptions options) {
  const std::filesystem::path access_file =
      command.access_file.value_or(command.store / "access.json");
  ASSIGN_OR_RETURN(HostAndPort address,
                   ParseAddress(command.listen.value_or(absl::StrCat(kLoopback, ":0"))));
  ASSIGN_OR_RETURN(const Credentials credentials, LoadCredentials(command.store));
  const auto start = [&](int port) {
    options.tcp = {.address = absl::StrCat(address.host, ":", port), .credentials = credentials};
    return Server::Start(options);
  };

  // The last run's port keeps copies of the access file good.
  absl::StatusOr<std::unique_ptr<Server>> server = absl::UnavailableError("no port was tried");
  if (const auto last = ReadAccessFile(access_file); last.ok() && address.port == 0) {
    if (const auto was = ParseAddress(last->address); was.ok()) server = start(was->port);
  }
  if (absl::IsUnavailable(server.status())) server = start(address.port);
  RETURN_IF_ERROR(server.status());

  const bool everywhere = address.host == "0.0.0.0" || address.host == "[::]";
  const std::string reachable =
      absl::StrCat(everywhere ? HostName() : address.host, ":", (*server)->tcp_port());
  RETURN_IF_ERROR(WriteAccessFile(
      access_file,
      {.address = reachable, .certificate = credentials.certificate, .token = credentials.token}));
  Log(absl::StrCat("serving ", command.store.string(), " at ", reachable, " with ",
                   Counted(options.local_workers, "local worker")));
  Log(absl::StrCat("others join with --access ", access_file.string(), "; keep that file secret"));
  return server;
}

// Starts the server for a command that waits for standard error to close.
absl::StatusOr<std::unique_ptr<Server>> StartOnDemand(const ServerOptions& options) {
  const std::filesystem::path path = options.store / "run" / "log";
  const Descriptor log(
      open(path.c_str(), O_WRONLY | O_CREAT | O_TRUNC | O_APPEND | O_CLOEXEC, S_IRUSR | S_IWUSR));
  if (!log.valid() || chdir("/") != 0) return FileError(path, "write it", errno);
  const Descriptor command(dup(STDERR_FILENO));
  dup2(log.number(), STDERR_FILENO);
  absl::StatusOr<std::unique_ptr<Server>> server = Server::Start(options);
  if (!server.ok()) dup2(command.number(), STDERR_FILENO);
  return server;
}

}  // namespace

void Define(Options options, ServeCommand& command) {
  AddStore(options, command.store);
  options.Text("--listen", "HOST:PORT", command.listen,
               "Such as 0.0.0.0:7421 (loopback, a free port)");
  options.Path("--access", command.access_file,
               "Where to write the access file (access.json in the store)");
  AddPoolOptions(options, command.pool, /*min_threads=*/0);
  options.Flag("--on-demand", command.on_demand, "").Hidden();
}

absl::Status Run(const ServeCommand& command) {
  CatchInterrupts();
  ASSIGN_OR_RETURN(const RunFolder folder, TakeStore(command));
  const ServerOptions options = {.store = command.store,
                                 .socket_address = folder.SocketAddress(),
                                 .on_demand = command.on_demand,
                                 .local_workers = PoolSize(command.pool)};
  ASSIGN_OR_RETURN(const std::unique_ptr<Server> server,
                   command.on_demand ? StartOnDemand(options) : StartWithTcp(command, options));
  Coordinator& coordinator = server->coordinator();

  WorkerPool pool = MakePool({.store = command.store}, command.pool);
  absl::Status status;
  do {
    status = pool.Tend();
    if (folder.IsGone()) status = absl::DataLossError("the store has been deleted");
    if (Interrupted() || !status.ok()) {
      coordinator.Stop(/*only_if_idle=*/false).IgnoreError();
    } else if (command.on_demand && coordinator.IdleTime() > kIdleExit) {
      coordinator.Stop(/*only_if_idle=*/true).IgnoreError();
    }
  } while (!coordinator.WaitForStop(kTendPeriod));
  Log("stopping");
  return status;
}

}  // namespace faultgrid
