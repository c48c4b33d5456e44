package weft.bench.released;

import java.io.IOException;
import java.lang.reflect.InvocationTargetException;
import java.lang.reflect.Method;
import java.net.URISyntaxException;
import java.net.URL;
import java.net.URLClassLoader;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.util.Optional;
import org.jspecify.annotations.Nullable;
import weft.sim.Simulation;

/** A bug from a library's own tracker: a program that meets it, a version that has it, and the version that fixed it. */
public enum ReleasedBug {
    POOL_263("PoolClose", "commons-pool2", "2.2", "2.3"),
    POOL_419("PoolInvalidate", "commons-pool2", "2.12.1", "2.13.0"),
    GUAVA_2743("GuavaCompute", "guava", "21.0", "22.0"),
    JEDIS_1747("JedisLateReply", "jedis", "3.0.1", "3.1.0"),
    WEBSOCKET_902("WebSocketBroadcast", "Java-WebSocket", "1.4.0", "1.4.1"),
    WEBSOCKET_1367("WebSocketReconnect", "Java-WebSocket", "1.5.4", "1.5.5");

    /** A name, since the class cannot be loaded without its library. */
    private final String program;

    private final String library;
    private final String brokenVersion;
    private final String fixedVersion;

    ReleasedBug(String program, String library, String brokenVersion, String fixedVersion) {
        this.program = ReleasedBug.class.getPackageName() + "." + program;
        this.library = library;
        this.brokenVersion = brokenVersion;
        this.fixedVersion = fixedVersion;
    }

    public Simulation.Script broken() throws Exception {
        return script(load(brokenVersion));
    }

    public Simulation.Script fixed() throws Exception {
        return script(load(fixedVersion));
    }

    public Path brokenJar() throws IOException, URISyntaxException {
        return jar(brokenVersion);
    }

    /** The program, if it has a {@code main} method and needs no simulation. */
    public Optional<Class<?>> plainProgram() throws Exception {
        Class<?> type = load(brokenVersion);
        return Simulation.Script.class.isAssignableFrom(type) ? Optional.empty() : Optional.of(type);
    }

    private static Simulation.Script script(Class<?> type) throws ReflectiveOperationException {
        if (Simulation.Script.class.isAssignableFrom(type)) {
            return (Simulation.Script) type.getConstructor().newInstance();
        }
        Method main = type.getMethod("main", String[].class);
        return _ -> {
            try {
                main.invoke(null, (Object) new String[0]);
            } catch (InvocationTargetException e) {
                if (e.getCause() instanceof Error error) {
                    throw error;
                }
                throw e.getCause() instanceof Exception cause ? cause : e;
            }
        };
    }

    private Class<?> load(String version) throws Exception {
        return new VersionLoader(jar(version)).loadClass(program);
    }

    /** The build copies the jars to a folder beside the classes. */
    private Path jar(String version) throws IOException, URISyntaxException {
        Path jar = Path.of(classes().toURI()).resolveSibling("released/" + library + "-" + version + ".jar");
        if (!Files.exists(jar)) {
            throw new NoSuchFileException(jar.toString());
        }
        return jar;
    }

    private static URL classes() {
        return ReleasedBug.class.getProtectionDomain().getCodeSource().getLocation();
    }

    /** Prefers its jar to the class path, which may have another version, and links this package's programs to that. */
    private static final class VersionLoader extends URLClassLoader {
        VersionLoader(Path jar) throws IOException {
            super(new URL[] {jar.toUri().toURL(), classes()}, ReleasedBug.class.getClassLoader());
        }

        @Override
        protected synchronized Class<?> loadClass(String name, boolean resolve) throws ClassNotFoundException {
            Class<?> loaded = findLoadedClass(name);
            if (loaded != null) {
                return loaded;
            }
            return findResource(name.replace('.', '/') + ".class") != null
                    ? findClass(name)
                    : super.loadClass(name, resolve);
        }

        @Override
        public @Nullable URL getResource(String name) {
            URL own = findResource(name);
            return own != null ? own : super.getResource(name);
        }
    }
}
