// Overload, cancellation, clients that do not read, and shutdown. To hold the server in a state, these tests use a call
// that would take far longer than they do, or a reply that they leave unread. So none depends on timing.
#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include <chrono>
#include <csignal>
#include <optional>
#include <string>
#include <vector>

#include "test/server/test_server.h"

namespace pairing::test {
namespace {

using testing::Each;
using testing::HasSubstr;
using testing::Not;

const std::vector<std::string> kSlowServer = {"--workers=1", "--backend=portable", "--max_call_seconds=3600",
                                              "--max_queue_seconds=1"};

std::vector<std::string> With(std::vector<std::string> flags, const std::string& flag) {
  flags.push_back(flag);
  return flags;
}

// Many seconds of work for kSlowServer.
v1::PairProductRequest LongCall() {
  v1::PairBatchRequest batch = SampleBatch(40'000);
  v1::PairProductRequest request;
  request.set_curve(batch.curve());
  request.mutable_pairs()->Swap(batch.mutable_pairs());
  request.mutable_fixed_g2()->Swap(batch.mutable_fixed_g2());
  return request;
}

std::string Requests(const std::string& method, const std::string& code) {
  return R"(pairing_requests_total{code=")" + code + R"(",curve="bls12_381",method=")" + method + R"("})";
}

// A call whose reply of 8 elements is computed, but too large to send until it is read.
OpenCall StartUnreadCall(const TestServer& server) {
  const Connection connection(server.process.address(), {.small_window = true});
  connection.Start(kHealthCheck, "").Finish();  // The window holds only once the settings have been exchanged.
  const v1::PairBatchRequest request = SampleBatch(8);
  const double before = server.Metric(Requests("PairBatch", "OK"));
  OpenCall call = connection.Start(PathFor(request), request.SerializeAsString());
  EXPECT_TRUE(server.MetricReaches(Requests("PairBatch", "OK"), before + 1));
  return call;
}

void ExpectPushback(const RawReply& reply, const std::string& message) {
  EXPECT_THAT(reply, Refused(Code::kUnavailable, message));
  ASSERT_TRUE(reply.trailers.contains("grpc-retry-pushback-ms"));
  EXPECT_GT(std::stoi(reply.trailers.at("grpc-retry-pushback-ms")), 0);
}

std::string Health(const TestServer& server) { return server.connection.Start(kHealthCheck, "").Finish().response; }
const std::string kServing = "\x08\x01";
const std::string kNotServing = "\x08\x02";

TEST(LoadTest, BulkWorkIsRefusedWhileSmallCallsAndProbesAreServed) {
  TestServer server(kSlowServer);
  const OpenCall bulk = server.Start(LongCall());
  ASSERT_TRUE(server.MetricReaches("pairing_admitted_calls", 1));
  EXPECT_GT(server.Metric("pairing_queued_work_seconds"), 1);

  ExpectPushback(server.Send(LongCall()), "server: OVERLOADED: too much work");
  EXPECT_EQ(server.Call<v1::PairResponse>(SamplePair()).gt(), SampleGt());
  EXPECT_EQ(Health(server), kServing);
  EXPECT_EQ(HttpGet(server.process.metrics_address(), "/healthz").status, 200);
  EXPECT_EQ(server.Metric(Requests("PairProduct", "OK")), 0);
  EXPECT_THAT(server.process.WaitForLine("event=overloaded"), HasSubstr("refused_calls=1"));
}

TEST(LoadTest, ACancelledCallFreesItsWorkAndBytes) {
  const TestServer server(kSlowServer);
  {
    const OpenCall bulk = server.Start(LongCall());
    ASSERT_TRUE(server.MetricReaches("pairing_admitted_calls", 1));
    EXPECT_GT(server.Metric("pairing_admitted_bytes"), 4'000'000);
  }
  EXPECT_TRUE(server.MetricReaches(Requests("PairProduct", "CANCELLED"), 1));
  EXPECT_TRUE(server.MetricReaches("pairing_admitted_bytes", 0));
  EXPECT_EQ(server.Metric("pairing_queued_work_seconds"), 0);
}

TEST(LoadTest, AnExpiredCallIsNotFinished) {
  const TestServer server(kSlowServer);
  const v1::PairProductRequest request = LongCall();
  OpenCall call =
      server.connection.Start(PathFor(request), request.SerializeAsString(), std::chrono::milliseconds(500));
  EXPECT_EQ(call.Finish().code, Code::kDeadlineExceeded);
  EXPECT_TRUE(server.MetricReaches("pairing_admitted_calls", 0));
  EXPECT_EQ(server.Metric(Requests("PairProduct", "OK")), 0);
}

TEST(LoadTest, UnreadRepliesCountAgainstTheMemoryBudget) {
  const TestServer server({"--queue_mib=1", "--reply_timeout_seconds=3600"});
  std::vector<OpenCall> unread;
  while (server.Metric("pairing_admitted_bytes") < (1 << 20) / 3.0) {
    ASSERT_LT(unread.size(), 20);
    unread.push_back(StartUnreadCall(server));
  }
  ExpectPushback(server.Send(SampleBatch(8)), "server: OVERLOADED: calls and unread replies");
  for (OpenCall& call : unread) EXPECT_THAT(Parsed<v1::PairBatchResponse>(call.Finish()).gt(), Each(SampleGt()));
  EXPECT_TRUE(server.MetricReaches("pairing_admitted_bytes", 0));
}

TEST(LoadTest, AnUnreadReplyIsDroppedInTheEnd) {
  TestServer server({"--reply_timeout_seconds=0.1"});
  OpenCall call = StartUnreadCall(server);
  EXPECT_TRUE(server.MetricReaches("pairing_unread_replies_total", 1));
  EXPECT_TRUE(server.MetricReaches("pairing_admitted_bytes", 0));
  EXPECT_NE(call.Finish().code, Code::kOk);
  EXPECT_THAT(server.process.WaitForLine("event=unread_replies"), HasSubstr("dropped=1"));
}

// An idle server already has more than --queue_mib resident, and may keep one slow upload.
TEST(LoadTest, SlowUploadsAreShedWhenMemoryIsShort) {
  TestServer server({"--queue_mib=1"});
  const Connection slow(server.process.address());
  const std::string refused = R"(pairing_requests_total{code="UNAVAILABLE",curve="none",method="Pair"})";
  // Later ones are refused as they begin.
  std::vector<OpenCall> stalled;
  ASSERT_TRUE(Eventually([&] {
    if (stalled.size() < 200) stalled.push_back(slow.Stall(PathFor(SamplePair())));
    return server.Metric(refused) >= 40;
  }));
  EXPECT_EQ(server.Call<v1::PairResponse>(SamplePair()).gt(), SampleGt());

  server.process.Signal(SIGTERM);
  int shed = 0;
  for (OpenCall& call : stalled) shed += call.Finish().message.starts_with("server: OVERLOADED: too many") ? 1 : 0;
  EXPECT_GE(shed, 40);
  EXPECT_EQ(server.process.Wait(), 0);
}

// The server could not stop if any call were left unfinished.
TEST(LoadTest, LargeCallsCancelledAtAnyStepLeaveNothingBehind) {
  TestServer server(kSlowServer);
  const v1::PairProductRequest request = LongCall();
  {
    const OpenCall admitted = server.Start(request);
    ASSERT_TRUE(server.MetricReaches("pairing_admitted_calls", 1));
  }
  for (int i = 0; i < 10; ++i) {
    server.connection.Stall(PathFor(request));
    server.Start(request);
  }
  EXPECT_EQ(server.Call<v1::PairResponse>(SamplePair()).gt(), SampleGt());
  server.process.Signal(SIGTERM);
  EXPECT_EQ(server.process.Wait(), 0);
  EXPECT_THAT(server.process.Output(), Not(HasSubstr("event=cancelling")));
}

TEST(LoadTest, ACallOutlivesItsConnectionsMaximumAge) {
  const TestServer server(With(kSlowServer, "--max_connection_age_seconds=0.1"));
  EXPECT_THAT(server.Call<v1::PairBatchResponse>(SampleBatch(200)).gt(),
              testing::AllOf(testing::SizeIs(200), Each(SampleGt())));
}

TEST(ShutdownTest, ReportsNotServingRefusesNewCallsAndFinishesAdmittedOnes) {
  TestServer server({"--workers=1", "--reply_timeout_seconds=3600", "--shutdown_grace_seconds=3600"});
  OpenCall unread = StartUnreadCall(server);
  OpenCall working = server.Start(SampleBatch(200));
  ASSERT_TRUE(Eventually([&] {
    return server.Metric("pairing_queued_work_seconds") > 0 || server.Metric(Requests("PairBatch", "OK")) == 2;
  }));

  server.process.Signal(SIGTERM);
  server.process.WaitForLine("event=draining");
  EXPECT_EQ(Health(server), kNotServing);
  EXPECT_GE(HttpGet(server.process.metrics_address(), "/healthz").status, 400);
  ExpectPushback(server.Send(SamplePair()), "server: SHUTTING_DOWN: ");

  EXPECT_THAT(Parsed<v1::PairBatchResponse>(working.Finish()).gt(),
              testing::AllOf(testing::SizeIs(200), Each(SampleGt())));
  EXPECT_EQ(Parsed<v1::PairBatchResponse>(unread.Finish()).gt_size(), 8);
  EXPECT_EQ(server.process.Wait(), 0);
  EXPECT_THAT(server.process.Output(), Not(HasSubstr("event=cancelling")));
}

TEST(ShutdownTest, CancelsWhatOutlastsTheGracePeriod) {
  TestServer server(With(kSlowServer, "--shutdown_grace_seconds=0"));
  OpenCall bulk = server.Start(LongCall());
  ASSERT_TRUE(server.MetricReaches("pairing_admitted_calls", 1));
  server.process.Signal(SIGTERM);
  EXPECT_THAT(bulk.Finish().code, testing::AnyOf(Code::kUnavailable, Code::kCancelled));
  EXPECT_EQ(server.process.Wait(), 0);
  EXPECT_THAT(server.process.Output(), HasSubstr("event=cancelling calls=1"));
}

TEST(ShutdownTest, ServesThroughTheDelayUntilASecondSignal) {
  TestServer server({"--shutdown_delay_seconds=3600"});
  const OpenCall watcher = server.connection.Start("/grpc.health.v1.Health/Watch", "");
  server.process.Signal(SIGINT);
  server.process.WaitForLine("event=not_serving");
  EXPECT_EQ(Health(server), kNotServing);
  EXPECT_EQ(server.Call<v1::PairResponse>(SamplePair()).gt(), SampleGt());
  server.process.Signal(SIGINT);
  EXPECT_EQ(server.process.Wait(), 0);
}

}  // namespace
}  // namespace pairing::test
