package weft.http.jetty;

import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.concurrent.CancellationException;
import org.eclipse.jetty.client.Request;
import org.eclipse.jetty.client.Response;
import org.eclipse.jetty.client.Result;
import org.eclipse.jetty.client.transport.HttpResponse;
import org.eclipse.jetty.http.HttpField;
import org.eclipse.jetty.http.HttpHeader;
import org.eclipse.jetty.io.Content;
import org.jspecify.annotations.Nullable;

/** Passes one stream's callbacks on to its receiver. */
final class Http2Transfer
        implements Transfer,
                Response.HeaderListener,
                Response.ContentSourceListener,
                Response.SuccessListener,
                Response.FailureListener,
                Response.CompleteListener {
    private final Request request;
    private final Receiver receiver;
    private final List<HttpField> codings = new ArrayList<>();
    private Content.@Nullable Source source;
    private long received;
    private boolean paused;
    private boolean succeeded;

    Http2Transfer(Request request, Receiver receiver) {
        this.request = request.onRequestCommit(_ -> receiver.headSent());
        this.receiver = receiver;
        if (request.getBody() != null) {
            request.onRequestContent((_, _) -> receiver.sliceSent());
        }
    }

    @Override
    public long bytesReceived() {
        return received;
    }

    @Override
    public void resume() {
        if (paused) {
            paused = false;
            Objects.requireNonNull(source).demand(this::readAhead);
        }
    }

    @Override
    public boolean release() {
        if (!succeeded) {
            var _ = request.abort(new CancellationException());
        }
        return true;
    }

    /** Jetty would parse a list of codings, and lose the exchange over an odd one. So it does not get to see any. */
    @Override
    public boolean onHeader(Response response, HttpField field) {
        if (field.getHeader() != HttpHeader.CONTENT_ENCODING) {
            return true;
        }
        codings.add(field);
        return false;
    }

    @Override
    public void onContentSource(Response response, Content.Source content) {
        codings.forEach(((HttpResponse) response)::addHeader);
        received++;
        source = content;
        receiver.head(response.getStatus(), "", response.getHeaders());
        readAhead();
    }

    @Override
    public void onSuccess(Response response) {
        receiver.complete();
    }

    @Override
    public void onFailure(Response response, Throwable cause) {
        receiver.fail(cause);
    }

    @Override
    public void onComplete(Result result) {
        succeeded = result.isSucceeded();
    }

    private void readAhead() {
        Content.Source content = Objects.requireNonNull(source);
        while (!receiver.isFull()) {
            Content.Chunk chunk = content.read();
            if (chunk == null) {
                content.demand(this::readAhead);
                return;
            }
            if (Content.Chunk.isFailure(chunk)) {
                content.fail(chunk.getFailure());
                return;
            }
            received += chunk.remaining();
            receiver.content(chunk.getByteBuffer());
            chunk.release();
            if (chunk.isLast()) {
                return;
            }
        }
        paused = true;
    }
}
