#include "test/server/connection.h"

#include <grpcpp/create_channel.h>
#include <grpcpp/generic/generic_stub.h>
#include <grpcpp/security/credentials.h>
#include <netinet/in.h>
#include <sys/socket.h>
#include <unistd.h>

#include <array>
#include <stdexcept>

namespace pairing::test {

struct OpenCall::State {
  // Waits for the one operation in progress.
  bool Await() {
    void* tag = nullptr;
    bool ok = false;
    return queue.Next(&tag, &ok) && ok;
  }

  grpc::CompletionQueue queue;
  grpc::ClientContext context;
  std::unique_ptr<grpc::GenericClientAsyncReaderWriter> stream;
};

OpenCall::OpenCall() : state_(std::make_unique<State>()) {}
OpenCall::OpenCall(OpenCall&&) noexcept = default;

OpenCall::~OpenCall() {
  if (state_ == nullptr) return;
  state_->context.TryCancel();
  Finish();
}

RawReply OpenCall::Finish() {
  const std::unique_ptr<State> state = std::move(state_);
  RawReply reply{};
  grpc::ByteBuffer response;
  state->stream->Read(&response, state.get());
  if (grpc::Slice bytes; state->Await() && response.DumpToSingleSlice(&bytes).ok()) {
    reply.response.assign(bytes.begin(), bytes.end());
  }
  grpc::Status status;
  state->stream->Finish(&status, state.get());
  state->Await();
  reply.code = static_cast<absl::StatusCode>(status.error_code());
  reply.message = status.error_message();
  for (const auto& [key, value] : state->context.GetServerTrailingMetadata()) {
    reply.trailers[{key.begin(), key.end()}] = {value.begin(), value.end()};
  }
  return reply;
}

Connection::Connection(const std::string& address, const ConnectionOptions& options) {
  grpc::ChannelArguments arguments;
  arguments.SetInt(GRPC_ARG_USE_LOCAL_SUBCHANNEL_POOL, 1);
  arguments.SetInt(GRPC_ARG_ENABLE_HTTP_PROXY, 0);
  arguments.SetInt(GRPC_ARG_ENABLE_RETRIES, 0);
  if (options.gzip) arguments.SetCompressionAlgorithm(GRPC_COMPRESS_GZIP);
  if (options.small_window) {
    arguments.SetInt(GRPC_ARG_HTTP2_BDP_PROBE, 0);
    arguments.SetInt(GRPC_ARG_HTTP2_STREAM_LOOKAHEAD_BYTES, 1024);
  }
  const auto credentials = options.tls ? grpc::SslCredentials({options.tls->ca, options.tls->key, options.tls->cert})
                                       : grpc::InsecureChannelCredentials();
  channel_ = grpc::CreateCustomChannel("ipv4:" + address, credentials, arguments);
}

OpenCall Connection::Stall(const std::string& path, std::chrono::milliseconds timeout) const {
  OpenCall call;
  OpenCall::State& state = *call.state_;
  state.context.set_deadline(std::chrono::system_clock::now() + timeout);
  state.stream = grpc::GenericStub(channel_).PrepareCall(&state.context, path, &state.queue);
  state.stream->StartCall(&state);
  state.Await();
  return call;
}

OpenCall Connection::Start(const std::string& path, const std::optional<std::string>& request,
                           std::chrono::milliseconds timeout) const {
  OpenCall call = Stall(path, timeout);
  OpenCall::State& state = *call.state_;
  if (request) {
    const grpc::Slice bytes(*request);
    state.stream->WriteLast(grpc::ByteBuffer(&bytes, 1), {}, &state);
  } else {
    state.stream->WritesDone(&state);
  }
  state.Await();
  return call;
}

HttpReply HttpGet(const std::string& address, const std::string& path) {
  sockaddr_in peer{};
  peer.sin_family = AF_INET;
  peer.sin_addr.s_addr = htonl(INADDR_LOOPBACK);
  peer.sin_port = htons(std::stoi(address.substr(address.rfind(':') + 1)));
  const std::string request = "GET " + path + " HTTP/1.0\r\n\r\n";
  std::string text;
  const int descriptor = socket(AF_INET, SOCK_STREAM | SOCK_CLOEXEC, 0);
  if (connect(descriptor, reinterpret_cast<const sockaddr*>(&peer), sizeof(peer)) == 0 &&
      send(descriptor, request.data(), request.size(), MSG_NOSIGNAL) > 0) {
    std::array<char, 4096> buffer;
    for (ssize_t size = 0; (size = read(descriptor, buffer.data(), buffer.size())) > 0;)
      text.append(buffer.data(), size);
  }
  close(descriptor);
  const size_t headers_end = text.find("\r\n\r\n");
  if (headers_end == std::string::npos) throw std::runtime_error("no HTTP reply from " + address + path);
  return {std::stoi(text.substr(text.find(' '))), text.substr(headers_end + 4)};
}

}  // namespace pairing::test
