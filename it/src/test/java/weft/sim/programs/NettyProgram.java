package weft.sim.programs;

import static java.util.concurrent.TimeUnit.SECONDS;

import io.netty.bootstrap.Bootstrap;
import io.netty.bootstrap.ServerBootstrap;
import io.netty.channel.Channel;
import io.netty.channel.ChannelHandlerContext;
import io.netty.channel.ChannelInitializer;
import io.netty.channel.EventLoopGroup;
import io.netty.channel.MultiThreadIoEventLoopGroup;
import io.netty.channel.SimpleChannelInboundHandler;
import io.netty.channel.nio.NioIoHandler;
import io.netty.channel.socket.nio.NioServerSocketChannel;
import io.netty.channel.socket.nio.NioSocketChannel;
import io.netty.handler.codec.LineBasedFrameDecoder;
import io.netty.handler.codec.string.StringDecoder;
import io.netty.handler.codec.string.StringEncoder;
import java.util.concurrent.CompletableFuture;
import java.util.function.BiConsumer;
import weft.sim.Simulation;

/** A protocol of lines, with plain Netty at both ends. */
final class NettyProgram implements Simulation.Script {
    @Override
    public void run(Simulation sim) throws Exception {
        sim.host(
                "api.test",
                () -> new ServerBootstrap()
                        .group(new MultiThreadIoEventLoopGroup(NioIoHandler.newFactory()))
                        .channel(NioServerSocketChannel.class)
                        .childHandler(lines((channel, line) -> send(channel, Calls.answerTo(line))))
                        .bind(7000)
                        .sync());
        EventLoopGroup group = new MultiThreadIoEventLoopGroup(NioIoHandler.newFactory());
        Calls.underChaos(sim, question -> ask(group, question));
        group.shutdownGracefully().sync();
    }

    private static String ask(EventLoopGroup group, String question) throws Exception {
        CompletableFuture<String> answer = new CompletableFuture<>();
        Channel channel = new Bootstrap()
                .group(group)
                .channel(NioSocketChannel.class)
                .handler(lines((_, line) -> answer.complete(line)))
                .connect("api.test", 7000)
                .sync()
                .channel();
        try {
            send(channel, question);
            return answer.get(10, SECONDS);
        } finally {
            channel.close().sync();
        }
    }

    private static void send(Channel channel, String line) {
        var _ = channel.writeAndFlush(line + "\n");
    }

    private static ChannelInitializer<Channel> lines(BiConsumer<Channel, String> onLine) {
        return new ChannelInitializer<>() {
            @Override
            protected void initChannel(Channel channel) {
                channel.pipeline().addLast(new LineBasedFrameDecoder(100), new StringDecoder(), new StringEncoder());
                channel.pipeline().addLast(new SimpleChannelInboundHandler<String>() {
                    @Override
                    protected void channelRead0(ChannelHandlerContext context, String line) {
                        onLine.accept(channel, line);
                    }
                });
            }
        };
    }
}
