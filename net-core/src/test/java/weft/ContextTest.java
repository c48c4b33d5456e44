package weft;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import java.util.concurrent.Callable;
import java.util.concurrent.FutureTask;
import org.junit.jupiter.api.Test;

class ContextTest {
    private static final InheritableThreadLocal<String> TOKEN = new InheritableThreadLocal<>();
    private static final ScopedValue<String> USER = ScopedValue.newInstance();

    private static List<Object> context() {
        return List.of(String.valueOf(TOKEN.get()), Thread.currentThread().getContextClassLoader());
    }

    private static <T> T on(String token, ClassLoader loader, Callable<T> work) throws Exception {
        FutureTask<T> task = new FutureTask<>(() -> {
            TOKEN.set(token);
            Thread.currentThread().setContextClassLoader(loader);
            return work.call();
        });
        Thread.ofPlatform().start(task);
        return task.get();
    }

    @Test
    void workInheritsFromWhoeverSubmitsItAndNotFromWhoeverStartedTheHub() throws Exception {
        ClassLoader first = new ClassLoader() {};
        ClassLoader second = new ClassLoader() {};
        try (BackgroundHub hub = on("first", first, Weft.hub()::start)) {
            assertThat(on("second", second, () -> hub.call(ContextTest::context)))
                    .containsExactly("second", second);
            assertThat(hub.call(ContextTest::context)).isEqualTo(context());
        }
    }

    @Test
    void offloadHasItsCallersLoaderAndNobodysToken() throws Exception {
        for (String token : List.of("first", "second")) {
            ClassLoader loader = new ClassLoader() {};
            assertThat(on(token, loader, () -> Weft.run(() -> Weft.offload(ContextTest::context))))
                    .containsExactly("null", loader);
        }
    }

    @Test
    void hookCarriesContextEverywhereUntilItIsClosed() throws Exception {
        Callable<String> user = () -> USER.orElse("nobody");
        try (BackgroundHub hub = Weft.hub().start()) {
            Callable<List<String>> everywhere = () -> ScopedValue.where(USER, "ann")
                    .call(() -> Weft.run(() -> List.of(
                            user.call(),
                            Weft.spawn(user).join(),
                            Weft.offload(user::call),
                            hub.call(user),
                            Weft.map(List.of(1), 1, _ -> user.call()).iterator().next())));
            try (var _ = Weft.carryContext(task -> {
                String captured = USER.orElse("nobody");
                return () -> ScopedValue.where(USER, captured).run(task);
            })) {
                assertThat(everywhere.call()).containsOnly("ann");
            }
            assertThat(everywhere.call()).containsExactly("ann", "nobody", "nobody", "nobody", "nobody");
        }
    }
}
