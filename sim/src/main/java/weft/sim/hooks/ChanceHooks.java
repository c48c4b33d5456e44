package weft.sim.hooks;

import static weft.sim.rewrite.Hook.Kind.CALL;
import static weft.sim.rewrite.Hook.Kind.ENTRY;
import static weft.sim.rewrite.Hook.Kind.EXIT;
import static weft.sim.rewrite.Hook.Kind.RESULT;

import java.lang.invoke.MethodHandle;
import java.lang.invoke.VarHandle;
import java.lang.reflect.Field;
import java.lang.reflect.Modifier;
import java.math.BigInteger;
import java.security.SecureRandom;
import java.util.Random;
import java.util.SplittableRandom;
import java.util.concurrent.atomic.AtomicLong;
import org.jspecify.annotations.Nullable;
import weft.sim.machine.Chance;
import weft.sim.machine.Chance.Use;
import weft.sim.machine.Internals;
import weft.sim.machine.Machine;
import weft.sim.rewrite.Hook;

/**
 * Random numbers. No generator is seeded by a simulation, since it may outlive that, or be older. Instead, what is drawn inside comes
 * from the caller's {@link Chance}, unless the program itself has seeded the generator there.
 */
public final class ChanceHooks {
    private static final VarHandle SEED = Internals.field(Random.class.getName(), "seed");
    private static final MethodHandle SET_SEED = Internals.setter(Random.class.getName(), "seed");
    private static final MethodHandle BLINDING = Internals.method(
            "sun.security.rsa.RSACore", "getBlindingRandomPair", BigInteger.class, BigInteger.class, BigInteger.class);

    private ChanceHooks() {}

    @Hook(
            kind = EXIT,
            at = {"java/util/Random.<init>(J", "java/util/Random.setSeed"})
    public static void markSeeded(@Nullable Machine machine, Random random) {
        if (machine != null
                && !machine.isInitialising()
                && !(random instanceof SecureRandom)
                && SEED.get(random) instanceof AtomicLong seed) {
            setSeed(random, new ChosenSeed(seed.get(), machine));
        }
    }

    /** This constructor calls the one that takes a seed. */
    @Hook(kind = EXIT, at = "java/util/Random.<init>()")
    public static void markUnseeded(@Nullable Machine machine, Random random) {
        if (SEED.get(random) instanceof ChosenSeed seed) {
            setSeed(random, new AtomicLong(seed.get()));
        }
    }

    /** Only this algorithm gives the same bytes for the same seed, and some programs derive keys that way. */
    @Hook(kind = EXIT, at = "java/security/SecureRandom.setSeed")
    public static void markSecureSeeded(@Nullable Machine machine, SecureRandom random) {
        if (machine != null && !machine.isInitialising() && "SHA1PRNG".equals(random.getAlgorithm())) {
            setSeed(random, new ChosenSeed(0, machine));
        }
    }

    @Hook(kind = ENTRY, at = "java/util/Random.next(I")
    public static @Nullable Object nextBits(@Nullable Machine machine, Random random, int bits) {
        return machine != null && !machine.isInitialising() && !isSeededIn(machine, random)
                ? (int) (draw(machine, Use.RANDOM) >>> (Long.SIZE - bits))
                : null;
    }

    /** Random's own method makes two, and keeps one for its next caller, who may be outside or in another run. */
    @Hook(kind = ENTRY, at = "java/util/Random.nextGaussian()")
    public static @Nullable Object nextGaussian(@Nullable Machine machine, Random random) {
        return machine != null && !machine.isInitialising() && !isSeededIn(machine, random)
                ? new SplittableRandom(random.nextLong()).nextGaussian()
                : null;
    }

    /** It is drawn once for each key, is kept for real use too, and changes no result. */
    @Hook(kind = ENTRY, at = "sun/security/rsa/RSACore.getBlindingRandomPair")
    public static @Nullable Object rsaBlinding(
            @Nullable Machine machine,
            @Nullable BigInteger publicExponent,
            BigInteger privateExponent,
            BigInteger modulus) {
        return machine != null && !machine.isInitialising()
                ? machine.apart(() -> Internals.call(() -> BLINDING.invoke(publicExponent, privateExponent, modulus)))
                : null;
    }

    @Hook(kind = ENTRY, at = "java/security/SecureRandom.nextBytes")
    public static @Nullable Object nextSecureBytes(@Nullable Machine machine, SecureRandom random, byte[] bytes) {
        return machine != null && !machine.isInitialising() && !isSeededIn(machine, random)
                ? fill(machine, bytes)
                : null;
    }

    @Hook(kind = ENTRY, at = "java/security/SecureRandom.generateSeed")
    public static @Nullable Object generateSeed(@Nullable Machine machine, SecureRandom random, int length) {
        return machine != null && !machine.isInitialising() && length >= 0 ? fill(machine, new byte[length]) : null;
    }

    @Hook(kind = ENTRY, at = "java/util/concurrent/ThreadLocalRandom.nextSeed")
    public static @Nullable Object nextThreadLocalSeed(@Nullable Machine machine) {
        return machine != null && !machine.isInitialising() ? draw(machine, Use.THREAD_LOCAL_RANDOM) : null;
    }

    @Hook(kind = ENTRY, at = "java/util/concurrent/ThreadLocalRandom.nextSecondarySeed")
    public static @Nullable Object nextSecondarySeed(@Nullable Machine machine) {
        return machine != null && !machine.isInitialising() ? (int) draw(machine, Use.SKIP_LIST) : null;
    }

    /** SplittableRandom and the newer generators take their seeds from these. */
    @Hook(
            kind = RESULT,
            at = {"*.defaultGen", "*.DEFAULT_GEN"},
            in = {"java/util/", "jdk/internal/random/"})
    public static AtomicLong seedSource(@Nullable Machine machine, AtomicLong real) {
        return machine != null && !machine.isInitialising() ? new AtomicLong(draw(machine, Use.RANDOM)) : real;
    }

    /** Such a generator may outlive the run, and then takes the state of one that has a real seed. */
    @Hook(
            kind = EXIT,
            at = "*.<init>()",
            in = {"java/util/SplittableRandom", "jdk/internal/random/"})
    public static void reseedAtEnd(@Nullable Machine machine, Object generator) {
        if (machine != null && !machine.isInitialising()) {
            machine.locals().atEnd(() -> machine.apart(() -> reseed(generator)));
        }
    }

    /** Files are real, so a name from the seed would be taken in the next run. */
    @Hook(
            kind = CALL,
            at = "java/security/SecureRandom.nextLong",
            in = {"java/nio/file/TempFileHelper", "java/io/File$Temp"})
    public static long nextFileName(@Nullable Machine machine, SecureRandom random) {
        if (machine == null) {
            return random.nextLong();
        }
        return machine.apart(random::nextLong);
    }

    private static Object reseed(Object generator) {
        String type = generator.getClass().getName();
        Object real = Internals.call(() -> Internals.constructor(type).invoke());
        for (Field field : generator.getClass().getDeclaredFields()) {
            if (!Modifier.isStatic(field.getModifiers())
                    && (field.getType().isPrimitive() || field.getType().isArray())) {
                Object state = Internals.field(type, field.getName()).get(real);
                Internals.call(() -> Internals.setter(type, field.getName()).invoke(generator, state));
            }
        }
        return generator;
    }

    private static byte[] fill(Machine machine, byte[] bytes) {
        new SplittableRandom(draw(machine, Use.SECURE_RANDOM)).nextBytes(bytes);
        return bytes;
    }

    private static long draw(Machine machine, Use use) {
        return machine.running().chance().next(use);
    }

    private static boolean isSeededIn(Machine machine, Random random) {
        return SEED.get(random) instanceof ChosenSeed seed && seed.run == machine.number();
    }

    private static void setSeed(Random random, AtomicLong seed) {
        Internals.call(() -> SET_SEED.invoke(random, seed));
    }

    /** The state of a generator that the program has seeded in that run. */
    private static final class ChosenSeed extends AtomicLong {
        private static final long serialVersionUID = 1;

        private final long run;

        ChosenSeed(long state, Machine machine) {
            super(state);
            this.run = machine.number();
        }
    }
}
