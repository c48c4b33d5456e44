package weft.bench;

import static java.time.Duration.ofSeconds;
import static java.util.concurrent.TimeUnit.SECONDS;

import io.netty.bootstrap.ServerBootstrap;
import io.netty.buffer.Unpooled;
import io.netty.channel.Channel;
import io.netty.channel.ChannelHandlerContext;
import io.netty.channel.ChannelInitializer;
import io.netty.channel.MultiThreadIoEventLoopGroup;
import io.netty.channel.SimpleChannelInboundHandler;
import io.netty.channel.nio.NioIoHandler;
import io.netty.channel.socket.nio.NioServerSocketChannel;
import io.netty.handler.codec.http.DefaultFullHttpResponse;
import io.netty.handler.codec.http.FullHttpRequest;
import io.netty.handler.codec.http.FullHttpResponse;
import io.netty.handler.codec.http.HttpObjectAggregator;
import io.netty.handler.codec.http.HttpResponseStatus;
import io.netty.handler.codec.http.HttpServerCodec;
import io.netty.handler.codec.http.HttpUtil;
import java.io.IOException;
import java.net.URI;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse.BodyHandlers;
import java.net.http.HttpTimeoutException;
import java.nio.ByteBuffer;
import java.util.Arrays;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.TimeoutException;
import org.eclipse.jetty.client.HttpClient;
import org.eclipse.jetty.server.Handler;
import org.eclipse.jetty.server.Request;
import org.eclipse.jetty.server.Response;
import org.eclipse.jetty.server.Server;
import org.eclipse.jetty.util.Callback;
import weft.Weft;
import weft.sim.Simulation;

/** Scripts that start a real server and a client, and make ten requests. One gets no answer, and times out after 30 s. */
final class SimulatedServers {
    private static final byte[] PAGE = new byte[1024];
    private static final String SILENT = "/silent";

    private interface Client {
        byte[] get(String url) throws Exception;
    }

    private SimulatedServers() {}

    static void netty(Simulation sim) throws Exception {
        start(
                sim,
                () -> new ServerBootstrap()
                        .group(new MultiThreadIoEventLoopGroup(NioIoHandler.newFactory()))
                        .channel(NioServerSocketChannel.class)
                        .childHandler(new ChannelInitializer<>() {
                            @Override
                            protected void initChannel(Channel channel) {
                                channel.pipeline()
                                        .addLast(
                                                new HttpServerCodec(),
                                                new HttpObjectAggregator(1024),
                                                new NettyPages());
                            }
                        })
                        .bind(80)
                        .sync());
        try (var client = java.net.http.HttpClient.newHttpClient()) {
            makeRequests(url -> client.send(
                            HttpRequest.newBuilder(URI.create(url))
                                    .timeout(ofSeconds(30))
                                    .build(),
                            BodyHandlers.ofByteArray())
                    .body());
        }
    }

    static void jetty(Simulation sim) throws Exception {
        start(sim, () -> {
            Server server = new Server(80);
            server.setHandler(new JettyPages());
            server.start();
        });
        HttpClient client = new HttpClient();
        client.start();
        makeRequests(url -> client.newRequest(url).timeout(30, SECONDS).send().getContent());
        client.stop();
    }

    private static void start(Simulation sim, Weft.Action<?> server) throws InterruptedException {
        CountDownLatch listening = new CountDownLatch(1);
        sim.host("api.test", () -> {
            server.run();
            listening.countDown();
        });
        listening.await();
    }

    private static void makeRequests(Client client) throws Exception {
        for (int i = 0; i < 10; i++) {
            if (i == 5) {
                meetTimeOut(client);
            } else if (!Arrays.equals(client.get("http://api.test/"), PAGE)) {
                throw new IOException("The body is wrong");
            }
        }
    }

    private static void meetTimeOut(Client client) throws Exception {
        try {
            client.get("http://api.test" + SILENT);
        } catch (HttpTimeoutException | TimeoutException expected) {
            return;
        }
        throw new IOException("The request did not time out");
    }

    private static final class NettyPages extends SimpleChannelInboundHandler<FullHttpRequest> {
        @Override
        protected void channelRead0(ChannelHandlerContext context, FullHttpRequest request) {
            if (!request.uri().equals(SILENT)) {
                FullHttpResponse response = new DefaultFullHttpResponse(
                        request.protocolVersion(), HttpResponseStatus.OK, Unpooled.wrappedBuffer(PAGE));
                HttpUtil.setContentLength(response, PAGE.length);
                var _ = context.writeAndFlush(response);
            }
        }
    }

    private static final class JettyPages extends Handler.Abstract {
        @Override
        public boolean handle(Request request, Response response, Callback callback) {
            if (request.getHttpURI().getPath().equals(SILENT)) {
                // The server's own idle time-out is 30 s too, and would race with the client's.
                request.addIdleTimeoutListener(_ -> false);
            } else {
                response.write(true, ByteBuffer.wrap(PAGE), callback);
            }
            return true;
        }
    }
}
