package dev.sporf.timeserver;

import dev.sporf.internal.epoch.resource.Answer;
import dev.sporf.internal.epoch.resource.Pending;
import io.netty.buffer.Unpooled;
import io.netty.channel.Channel;
import io.netty.channel.ChannelHandlerContext;
import io.netty.channel.SimpleChannelInboundHandler;
import io.netty.channel.socket.SocketChannel;
import io.netty.handler.codec.http.DefaultHttpContent;
import io.netty.handler.codec.http.DefaultHttpResponse;
import io.netty.handler.codec.http.HttpHeaderNames;
import io.netty.handler.codec.http.HttpMethod;
import io.netty.handler.codec.http.HttpObject;
import io.netty.handler.codec.http.HttpRequest;
import io.netty.handler.codec.http.HttpResponse;
import io.netty.handler.codec.http.HttpResponseStatus;
import io.netty.handler.codec.http.HttpUtil;
import io.netty.handler.codec.http.HttpVersion;
import io.netty.handler.codec.http.LastHttpContent;
import io.netty.handler.codec.http.TooLongHttpHeaderException;
import io.netty.handler.codec.http.TooLongHttpLineException;
import java.time.Duration;
import java.util.ArrayDeque;
import java.util.Iterator;
import java.util.Map;
import java.util.Queue;
import java.util.concurrent.Future;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** One client. It reads on only when all is answered, so answers keep their order and never pile up. */
final class Connection extends SimpleChannelInboundHandler<HttpObject> {
    private static final Logger LOG = LoggerFactory.getLogger(Connection.class);

    private static final String METHODS = "GET, HEAD, OPTIONS";
    private static final Answer PREFLIGHT = new Answer(
            204,
            Answer.Form.JSON,
            new Answer.Whole(new byte[0]),
            Map.of(
                    "Access-Control-Allow-Methods",
                    METHODS,
                    "Access-Control-Allow-Headers",
                    "*",
                    "Access-Control-Max-Age",
                    "86400"));

    private final TimeResources resources;
    private final Duration patience;

    /** No more than one read brought in. */
    private final Queue<HttpRequest> pipelined = new ArrayDeque<>();

    private @Nullable Future<?> deadline;
    private boolean answering;
    private boolean lastRequest;

    Connection(TimeResources resources, Duration patience) {
        this.resources = resources;
        this.patience = patience;
    }

    @Override
    public void channelActive(ChannelHandlerContext context) {
        restartDeadline(context);
        context.read();
    }

    @Override
    protected void channelRead0(ChannelHandlerContext context, HttpObject message) {
        if (!lastRequest && message instanceof HttpRequest request) {
            pipelined.add(request);
        }
    }

    @Override
    public void channelReadComplete(ChannelHandlerContext context) {
        if (!answering) {
            takeNext(context);
        }
    }

    private void takeNext(ChannelHandlerContext context) {
        HttpRequest request = pipelined.poll();
        answering = request != null;
        if (request == null) {
            context.read();
            return;
        }
        cancelDeadline();
        lastRequest = request.decoderResult().isFailure()
                || hasBody(request)
                || !request.protocolVersion().equals(HttpVersion.HTTP_1_1)
                || !HttpUtil.isKeepAlive(request);
        Pending pending = answer(request);
        Future<?> unused = pending.ready()
                .thenRunAsync(() -> send(context, pending.answer().get()), context.executor());
    }

    private Pending answer(HttpRequest request) {
        if (request.decoderResult().isFailure()) {
            return Pending.of(unreadable(request.decoderResult().cause()));
        }
        HttpMethod method = request.method();
        if (method.equals(HttpMethod.OPTIONS)) {
            return Pending.of(PREFLIGHT);
        }
        if (!method.equals(HttpMethod.GET) && !method.equals(HttpMethod.HEAD)) {
            return Pending.of(Answer.problem(405, "the methods are " + METHODS));
        }
        if (hasBody(request)) {
            return Pending.of(Answer.problem(413, "a request here has no body"));
        }
        return resources.get(request);
    }

    private static Answer unreadable(Throwable cause) {
        if (cause instanceof TooLongHttpLineException) {
            return Answer.problem(414, "the request line is too long");
        }
        if (cause instanceof TooLongHttpHeaderException) {
            return Answer.problem(431, "the request's header fields are too long");
        }
        return Answer.problem(400, "the request is not valid HTTP");
    }

    private static boolean hasBody(HttpRequest request) {
        return request.headers().contains(HttpHeaderNames.TRANSFER_ENCODING)
                || !request.headers().get(HttpHeaderNames.CONTENT_LENGTH, "0").equals("0");
    }

    private void send(ChannelHandlerContext context, Answer answer) {
        HttpResponse head = new DefaultHttpResponse(HttpVersion.HTTP_1_1, HttpResponseStatus.valueOf(answer.status()));
        Parts body = Parts.of(answer.body());
        head.headers()
                .set("Access-Control-Allow-Origin", "*")
                .set("X-Content-Type-Options", "nosniff")
                .set("Content-Length", body.length());
        answer.fields("public, ").forEach(head.headers()::set);
        if (answer.status() == 204) {
            head.headers().remove("Content-Type");
        }
        if (answer.status() == 204 || answer.status() == 405) {
            head.headers().set("Allow", METHODS);
        }
        HttpUtil.setKeepAlive(head, !lastRequest);
        Future<?> unused = context.write(head);
        sendParts(context, body.each());
    }

    private void sendParts(ChannelHandlerContext context, Iterator<byte[]> parts) {
        restartDeadline(context);
        if (parts.hasNext()) {
            write(
                    context,
                    new DefaultHttpContent(Unpooled.wrappedBuffer(parts.next())),
                    () -> sendParts(context, parts));
        } else {
            write(context, LastHttpContent.EMPTY_LAST_CONTENT, () -> finish(context));
        }
    }

    // What follows is a new task, so that one long answer or pipeline neither deepens the stack nor starves others.
    private static void write(ChannelHandlerContext context, HttpObject part, Runnable then) {
        context.writeAndFlush(part).addListener(written -> {
            if (written.isSuccess()) {
                context.executor().execute(then);
            } else {
                close(context.channel());
            }
        });
    }

    private void finish(ChannelHandlerContext context) {
        if (lastRequest) {
            // Closing with input unread would reset the connection, and the client could lose the answer.
            ((SocketChannel) context.channel())
                    .shutdownOutput()
                    .addListener(done -> context.channel().config().setAutoRead(true));
        } else {
            takeNext(context);
        }
    }

    private void restartDeadline(ChannelHandlerContext context) {
        cancelDeadline();
        deadline =
                context.executor().schedule(() -> close(context.channel()), patience.toMillis(), TimeUnit.MILLISECONDS);
    }

    static void close(Channel channel) {
        Future<?> unused = channel.close();
    }

    private void cancelDeadline() {
        if (deadline != null) {
            deadline.cancel(false);
        }
    }

    @Override
    public void channelInactive(ChannelHandlerContext context) {
        cancelDeadline();
    }

    @Override
    public void exceptionCaught(ChannelHandlerContext context, Throwable cause) {
        LOG.debug("Closing the connection from {}", context.channel().remoteAddress(), cause);
        close(context.channel());
    }
}
