package weft.http;

/** Passes a loopback server off as a public one, for tests outside this package. */
public final class PublicAddresses {
    private PublicAddresses() {}

    public static void are(FetcherBuilder builder, String address) {
        builder.publicAddresses(each -> each.getHostAddress().equals(address));
    }
}
