package weft.http.internal;

import java.net.InetAddress;
import java.util.Map;
import java.util.Objects;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;
import weft.http.FetcherBuilder;
import weft.http.connect.address.Addresses;
import weft.http.schedule.HostScheduler;
import weft.http.secrets.SecretPolicy;

/** The part of a {@link FetcherBuilder} that Weft's other modules and its tests use, and users do not. */
@SuppressWarnings("exports") // The scheduler is exported to the crawler alone.
public final class InternalSettings {
    private static @Nullable Function<FetcherBuilder, InternalSettings> accessor;

    private final Supplier<SecretPolicy> secrets;

    /** The crawler feeds a scheduler itself, whose limits take the place of the builder's. */
    public @Nullable HostScheduler scheduler;
    /** Makes one for each fetcher that is built. */
    public @Nullable Supplier<Monitor> monitor;
    /** Lets a test pass a loopback server off as a public one. */
    public Predicate<InetAddress> isPublic = Addresses::isPublic;
    /** Where the proxy variables are read. */
    public Map<String, String> environment = System.getenv();

    public InternalSettings(Supplier<SecretPolicy> secrets) {
        this.secrets = secrets;
    }

    /** The builder's class calls this as it is initialised. */
    public static void setAccessor(Function<FetcherBuilder, InternalSettings> function) {
        accessor = function;
    }

    public static InternalSettings of(FetcherBuilder builder) {
        return Objects.requireNonNull(accessor).apply(builder);
    }

    /** As the builder has them so far. */
    public SecretPolicy secrets() {
        return secrets.get();
    }
}
