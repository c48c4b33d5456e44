package weft.sim;

import java.lang.annotation.ElementType;
import java.lang.annotation.Retention;
import java.lang.annotation.RetentionPolicy;
import java.lang.annotation.Target;
import org.junit.jupiter.api.TestTemplate;
import org.junit.jupiter.api.extension.ExtendWith;

/**
 * Runs a JUnit test as the script of a {@link Simulation}, once for each seed from 1 up. The method may take the simulation as a
 * parameter. The system property {@code weft.seed} picks one seed instead, and {@code weft.seeds} another count.
 */
@Target({ElementType.METHOD, ElementType.ANNOTATION_TYPE})
@Retention(RetentionPolicy.RUNTIME)
@TestTemplate
@ExtendWith(SimulationExtension.class)
@SuppressWarnings("exports") // JUnit is optional for users.
public @interface SimulationTest {
    /** How many seeds. */
    int seeds() default 1;
}
