package weft.sim;

import java.lang.annotation.ElementType;
import java.lang.annotation.Retention;
import java.lang.annotation.RetentionPolicy;
import java.lang.annotation.Target;
import org.junit.jupiter.api.TestTemplate;
import org.junit.jupiter.api.extension.ExtendWith;

/**
 * Runs a JUnit test as the script of a search, as {@link Simulation#explore} does, once for each seed from 1 up until one fails. The
 * method may take the simulation as a parameter. The system property {@code weft.seed} picks one seed or token instead, and
 * {@code weft.seeds} another count.
 *
 * <p>Seeds run on every core, each with an instance of the test's class. They run one at a time where they would have to share something:
 * an instance, what another extension provides, or a resource that the test locks.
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
