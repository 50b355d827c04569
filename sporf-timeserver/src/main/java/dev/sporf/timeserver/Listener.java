package dev.sporf.timeserver;

import io.netty.bootstrap.ServerBootstrap;
import io.netty.channel.Channel;
import io.netty.channel.ChannelFuture;
import io.netty.channel.ChannelInitializer;
import io.netty.channel.ChannelOption;
import io.netty.channel.EventLoopGroup;
import io.netty.channel.MultiThreadIoEventLoopGroup;
import io.netty.channel.nio.NioIoHandler;
import io.netty.channel.socket.SocketChannel;
import io.netty.channel.socket.nio.NioServerSocketChannel;
import io.netty.handler.codec.http.HttpDecoderConfig;
import io.netty.handler.codec.http.HttpServerCodec;
import io.netty.util.NetUtil;
import io.netty.util.concurrent.DefaultThreadFactory;
import java.io.IOException;
import java.net.InetSocketAddress;
import java.net.URI;
import java.time.Duration;
import java.util.concurrent.Semaphore;
import java.util.concurrent.TimeUnit;

/** The listening socket and its event loop. */
final class Listener implements AutoCloseable {
    private static final int MAX_REQUEST_LINE_BYTES = 2048;
    private static final int MAX_HEADER_BYTES = 8192;

    /** @param patience how long a client may take to send a request, or to take one part of an answer */
    record Limits(int connections, Duration patience) {
        static final Limits DEFAULT = new Limits(8192, Duration.ofSeconds(10));
    }

    private final EventLoopGroup loop;
    private final Channel socket;

    private Listener(EventLoopGroup loop, Channel socket) {
        this.loop = loop;
        this.socket = socket;
    }

    static Listener open(InetSocketAddress address, TimeResources resources, Limits limits) throws IOException {
        EventLoopGroup loop = new MultiThreadIoEventLoopGroup(
                1, new DefaultThreadFactory("sporf-time-http"), NioIoHandler.newFactory());
        ChannelFuture bound = new ServerBootstrap()
                .group(loop)
                .channel(NioServerSocketChannel.class)
                .childOption(ChannelOption.AUTO_READ, false)
                .childHandler(new Pipeline(resources, limits))
                .bind(address)
                .awaitUninterruptibly();
        if (!bound.isSuccess()) {
            stop(loop);
            String where = NetUtil.toSocketAddressString(address);
            throw new IOException(
                    "Cannot listen on " + where + ": " + bound.cause().getMessage(), bound.cause());
        }
        return new Listener(loop, bound.channel());
    }

    URI url() {
        InetSocketAddress address = (InetSocketAddress) socket.localAddress();
        boolean everywhere = address.getAddress().isAnyLocalAddress();
        return URI.create(
                "http://" + (everywhere ? "localhost:" + address.getPort() : NetUtil.toSocketAddressString(address)));
    }

    void awaitClose() throws InterruptedException {
        socket.closeFuture().await();
    }

    @Override
    public void close() {
        stop(loop);
    }

    private static void stop(EventLoopGroup loop) {
        loop.shutdownGracefully(0, 5, TimeUnit.SECONDS).awaitUninterruptibly();
    }

    private static final class Pipeline extends ChannelInitializer<SocketChannel> {
        private final TimeResources resources;
        private final Limits limits;
        private final Semaphore places;

        Pipeline(TimeResources resources, Limits limits) {
            this.resources = resources;
            this.limits = limits;
            this.places = new Semaphore(limits.connections());
        }

        @Override
        protected void initChannel(SocketChannel channel) {
            if (!places.tryAcquire()) {
                Connection.close(channel);
                return;
            }
            channel.closeFuture().addListener(closed -> places.release());
            HttpDecoderConfig sizes = new HttpDecoderConfig()
                    .setMaxInitialLineLength(MAX_REQUEST_LINE_BYTES)
                    .setMaxHeaderSize(MAX_HEADER_BYTES);
            channel.pipeline().addLast(new HttpServerCodec(sizes), new Connection(resources, limits.patience()));
        }
    }
}
