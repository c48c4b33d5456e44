package weft.http;

/**
 * One concern of the client. A fetch runs down a list of steps, and its reply comes back up. {@link FetcherBuilder#step}
 * adds one of your own.
 *
 * {@snippet :
 * Step signing = (call, rest) -> rest.send(call.with(call.request().header("X-Signature", sign(call.url()))));
 * }
 */
@FunctionalInterface
public interface Step {
    /** The steps after this one. */
    @FunctionalInterface
    interface Rest {
        /** Returns when the head of the response has arrived. Close a reply that you do not pass on. */
        Reply send(Call call) throws FetchException;
    }

    /** Runs in the tasklet or on the thread that called the fetcher. It may block, and spawn tasklets that use {@code rest}. */
    Reply send(Call call, Rest rest) throws FetchException;
}
