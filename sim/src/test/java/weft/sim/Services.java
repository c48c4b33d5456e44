package weft.sim;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.File;
import java.io.IOException;
import java.net.URL;
import java.net.URLClassLoader;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.concurrent.Callable;
import javax.tools.ToolProvider;
import org.junit.platform.commons.support.ReflectionSupport;

/** Compiles a class named Service, and loads it from where a project or a library would have it. */
final class Services {
    private Services() {}

    /** Returns the folder of the class files. */
    private static Path compile(String code, Path project) throws IOException {
        return compile("Service", code, project, "target/classes");
    }

    private static Path compile(String name, String code, Path project, String folder) throws IOException {
        Path source = Files.writeString(project.resolve(name + ".java"), code);
        Path classes = project.resolve(folder);
        String path = String.join(
                File.pathSeparator,
                System.getProperty("java.class.path"),
                project.resolve("target/classes").toString());
        assertThat(ToolProvider.getSystemJavaCompiler()
                        .run(null, null, null, "-cp", path, "-d", classes.toString(), source.toString()))
                .isZero();
        return classes;
    }

    /** The service as main code, and a class named Check as its test. */
    static URLClassLoader withTest(String code, String test, Path project) throws IOException {
        URL main = compile(code, project).toUri().toURL();
        URL tests =
                compile("Check", test, project, "target/test-classes").toUri().toURL();
        return new URLClassLoader(new URL[] {main, tests});
    }

    /** Calls the {@code main} of the class named Check, as a test runner calls a test. */
    static SimulationResult runCheck(ClassLoader loader) throws Exception {
        Class<?> check = loader.loadClass("Check");
        return (SimulationResult)
                check.getMethod("main").invoke(check.getConstructor().newInstance());
    }

    static URLClassLoader withSetUp(String code, String setUp, Path project) throws IOException {
        return withSetUp(code, setUp, "", project);
    }

    /** Calls the service's {@code call} in a test with that set-up, beside another test for {@link #runOtherTest}. */
    static URLClassLoader withSetUp(String code, String setUp, String otherTest, Path project) throws IOException {
        String check = """
                import weft.sim.*;
                public class Check {
                    public SimulationResult main() throws Exception {
                        %s
                        return Simulation.run(1, sim -> sim.log("<" + new Service().call() + ">"));
                    }
                }
                class Other { @org.junit.jupiter.api.Test void test() throws Exception { %s } }
                """.formatted(setUp, otherTest);
        return withTest(code, check, project);
    }

    static void runOtherTest(ClassLoader loader) throws Exception {
        Class<?> other = loader.loadClass("Other");
        ReflectionSupport.invokeMethod(other.getDeclaredMethod("test"), ReflectionSupport.newInstance(other));
    }

    /** What the check has logged between angle brackets, in a run that nothing has escaped. */
    static String answerIn(ClassLoader loader) throws Exception {
        SimulationResult result = runCheck(loader);
        assertThat(result.escapes()).isEmpty();
        return answerIn(result);
    }

    static String answerIn(SimulationResult result) {
        assertThat(result.trace()).hasSize(1);
        String line = result.trace().getFirst();
        return line.substring(line.indexOf('<') + 1, line.lastIndexOf('>'));
    }

    static URLClassLoader asMainCode(String code, Path project) throws IOException {
        return new URLClassLoader(new URL[] {compile(code, project).toUri().toURL()});
    }

    static URLClassLoader asLibrary(String code, Path project) throws IOException {
        Path jar = project.resolve("service.jar");
        String[] command = {"cf", jar.toString(), "-C", compile(code, project).toString(), "."};
        assertThat(java.util.spi.ToolProvider.findFirst("jar").orElseThrow().run(System.out, System.err, command))
                .isZero();
        return new URLClassLoader(new URL[] {jar.toUri().toURL()});
    }

    static String call(Class<?> service) throws Exception {
        return (String) ((Callable<?>) service.getConstructor().newInstance()).call();
    }

    static void assertSharedAndNamed(String code, Path project, String answer, String escape) throws Exception {
        try (var loader = asMainCode(code, project)) {
            Class<?> service = loader.loadClass("Service");
            SimulationResult result =
                    Simulation.run(1, _ -> assertThat(call(service)).isEqualTo(answer));
            assertThat(result.isReproducible()).isFalse();
            assertThat(result.toString()).contains(escape);
        }
    }
}
