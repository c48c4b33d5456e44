package weft.hub;

/** The hub ended before it had finished a {@linkplain HubCalls call}. */
public final class HubEndedException extends IllegalStateException {
    private static final long serialVersionUID = 1;

    HubEndedException(Hub hub) {
        super(hub + " has ended");
    }
}
