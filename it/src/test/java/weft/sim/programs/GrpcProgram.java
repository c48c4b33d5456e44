package weft.sim.programs;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.concurrent.TimeUnit.SECONDS;

import io.grpc.CallOptions;
import io.grpc.ManagedChannel;
import io.grpc.ManagedChannelBuilder;
import io.grpc.MethodDescriptor;
import io.grpc.ServerBuilder;
import io.grpc.ServerServiceDefinition;
import io.grpc.stub.ClientCalls;
import io.grpc.stub.ServerCalls;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import weft.sim.Simulation;

/** A unary call with a deadline, over gRPC's own copy of Netty. */
final class GrpcProgram implements Simulation.Script {
    private static final MethodDescriptor<String, String> ASK = MethodDescriptor.newBuilder(new Text(), new Text())
            .setType(MethodDescriptor.MethodType.UNARY)
            .setFullMethodName("Answers/Ask")
            .build();

    @Override
    public void run(Simulation sim) throws Exception {
        ServerServiceDefinition answers = ServerServiceDefinition.builder("Answers")
                .addMethod(ASK, ServerCalls.asyncUnaryCall((question, reply) -> {
                    reply.onNext(Calls.answerTo(question));
                    reply.onCompleted();
                }))
                .build();
        sim.host(
                "api.test",
                () -> ServerBuilder.forPort(50051).addService(answers).build().start());
        ManagedChannel channel = ManagedChannelBuilder.forAddress("api.test", 50051)
                .usePlaintext()
                .build();
        Calls.underChaos(
                sim,
                question -> ClientCalls.blockingUnaryCall(
                        channel, ASK, CallOptions.DEFAULT.withDeadlineAfter(10, SECONDS), question));
        channel.shutdown();
    }

    private static final class Text implements MethodDescriptor.Marshaller<String> {
        @Override
        public InputStream stream(String text) {
            return new ByteArrayInputStream(text.getBytes(UTF_8));
        }

        @Override
        public String parse(InputStream bytes) {
            try {
                return new String(bytes.readAllBytes(), UTF_8);
            } catch (IOException e) {
                throw new UncheckedIOException(e);
            }
        }
    }
}
