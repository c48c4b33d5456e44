package weft.sim;

import java.lang.annotation.ElementType;
import java.lang.annotation.Retention;
import java.lang.annotation.RetentionPolicy;
import java.lang.annotation.Target;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.ExtendWith;

/** Runs a JUnit test as a tasklet, as {@code Weft.run} would: in real time, and on the real network. */
@Target({ElementType.METHOD, ElementType.ANNOTATION_TYPE})
@Retention(RetentionPolicy.RUNTIME)
@Test
@ExtendWith(TaskletExtension.class)
@SuppressWarnings("exports") // JUnit is optional for users.
public @interface TaskletTest {}
