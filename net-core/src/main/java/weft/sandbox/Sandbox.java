package weft.sandbox;

import java.util.function.Supplier;
import javax.net.ssl.SSLContext;
import org.jspecify.annotations.Nullable;
import weft.env.Environment;

/** The environment of a simulation. All of its threads and hubs share one carrier, so no other thread can work for them. */
public abstract class Sandbox implements Environment {
    /** The first byte of the simulated hosts' addresses. 240.0.0.0/8 is reserved. */
    public static final byte NETWORK = (byte) 240;

    private static volatile @Nullable Supplier<@Nullable Sandbox> finder;

    protected Sandbox() {}

    /** The simulation that the calling tasklet or thread runs in. */
    public static @Nullable Sandbox ofCaller() {
        Supplier<@Nullable Sandbox> known = finder;
        return known == null ? null : known.get();
    }

    /** Call before the first simulation starts. */
    public static void findBy(Supplier<@Nullable Sandbox> ofCaller) {
        finder = ofCaller;
    }

    /** Whether the caller is the bare carrier, which runs the simulation's first hub itself. */
    public abstract boolean isCarrierCalling();

    /** Shows the calling host's certificate, and trusts every host's. */
    public abstract SSLContext sslContext();

    /** The calling host's value for a key, which is made at first use. Keys are compared by identity. */
    public abstract <T> T hostLocal(Object key, Supplier<T> initial);
}
