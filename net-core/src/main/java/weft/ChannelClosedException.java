package weft;

/** A send on a closed {@link Channel}, or a receive from one that is closed and empty. */
public final class ChannelClosedException extends IllegalStateException {
    private static final long serialVersionUID = 1;

    ChannelClosedException(Channel<?> channel) {
        super(channel + " is closed");
    }
}
