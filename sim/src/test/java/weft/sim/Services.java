package weft.sim;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.net.URL;
import java.net.URLClassLoader;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.concurrent.Callable;
import javax.tools.ToolProvider;

/** Compiles a class named Service, and loads it from where a project or a library would have it. */
final class Services {
    private Services() {}

    /** Returns the folder of the class files. */
    private static Path compile(String code, Path project) throws IOException {
        Path source = Files.writeString(project.resolve("Service.java"), code);
        Path classes = project.resolve("target/classes");
        assertThat(ToolProvider.getSystemJavaCompiler()
                        .run(null, null, null, "-d", classes.toString(), source.toString()))
                .isZero();
        return classes;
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
}
