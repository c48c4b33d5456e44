package weft.http.internal;

import java.util.Map;
import java.util.function.Supplier;
import weft.http.HostUsage;
import weft.http.steps.Interceptor;
import weft.sync.Held;

/** Watches one fetcher. It keeps the types of an optional library out of the builder, so that loads without them. */
@SuppressWarnings("exports") // Only this module implements it.
public interface Monitor {
    /** Goes before the user's wire steps. */
    Interceptor wireStep();

    /** The result is closed with the fetcher. */
    Held watch(Supplier<Map<String, HostUsage>> usage);
}
