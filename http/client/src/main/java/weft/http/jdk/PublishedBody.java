package weft.http.jdk;

import java.io.IOException;
import java.io.OutputStream;
import java.net.http.HttpRequest;
import java.nio.ByteBuffer;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.Flow;
import java.util.concurrent.LinkedBlockingQueue;
import org.eclipse.jetty.util.BufferUtil;
import weft.http.body.ByteContent;
import weft.http.body.WrittenContent;
import weft.http.call.RealRequest;
import weft.hub.ThreadCancellation;

/** Writes what a body publisher gives, and asks it for one buffer at a time. */
final class PublishedBody implements Flow.Subscriber<ByteBuffer> {
    private static final Object END = new Object();

    /** A subscription, then buffers, then a Throwable or the end. */
    private final BlockingQueue<Object> signals = new LinkedBlockingQueue<>();

    private PublishedBody() {}

    /** With a length, a publisher that has nothing left the second time cannot be taken for whole. */
    static RealRequest.Body of(HttpRequest.BodyPublisher publisher) {
        long length = publisher.contentLength();
        if (length == 0) {
            return new RealRequest.Body(null, new ByteContent(new byte[0]));
        }
        WrittenContent content = new WrittenContent(out -> new PublishedBody().write(publisher, out));
        return new RealRequest.Body(
                null, length < 0 ? content : content.withLength(length).replayable());
    }

    @Override
    public void onSubscribe(Flow.Subscription subscription) {
        signals.add(subscription);
    }

    @Override
    public void onNext(ByteBuffer bytes) {
        signals.add(bytes);
    }

    @Override
    public void onError(Throwable failure) {
        signals.add(failure);
    }

    @Override
    public void onComplete() {
        signals.add(END);
    }

    private void write(HttpRequest.BodyPublisher publisher, OutputStream out) throws IOException {
        publisher.subscribe(this);
        Flow.Subscription subscription = (Flow.Subscription) next(out);
        try {
            subscription.request(1);
            while (next(out) instanceof ByteBuffer bytes) {
                BufferUtil.writeTo(bytes.slice(), out);
                subscription.request(1);
            }
        } catch (Throwable failedOrKilled) {
            subscription.cancel();
            throw failedOrKilled;
        }
    }

    private Object next(OutputStream out) throws IOException {
        if (signals.isEmpty()) {
            out.flush();
        }
        try {
            Object signal = signals.take();
            if (signal instanceof Throwable failure) {
                throw new IOException(failure.getMessage(), failure);
            }
            return signal;
        } catch (InterruptedException e) {
            throw ThreadCancellation.interrupted(e);
        }
    }
}
