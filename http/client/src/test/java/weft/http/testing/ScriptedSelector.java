package weft.http.testing;

import java.io.IOException;
import java.net.Proxy;
import java.net.ProxySelector;
import java.net.SocketAddress;
import java.net.URI;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.List;
import java.util.Queue;
import java.util.function.Supplier;

/** A proxy selector that gives its answers in turn, and notes what it is asked and told. Bare sockets go direct. */
public final class ScriptedSelector extends ProxySelector {
    public final List<String> asked = new ArrayList<>();
    public final List<SocketAddress> failed = new ArrayList<>();
    private final Queue<Supplier<Proxy>> answers = new ArrayDeque<>();

    @SafeVarargs
    public static ScriptedSelector install(Supplier<Proxy>... answers) {
        ScriptedSelector selector = new ScriptedSelector();
        for (Supplier<Proxy> answer : answers) {
            selector.answers.add(answer);
        }
        setDefault(selector);
        return selector;
    }

    @Override
    public List<Proxy> select(URI uri) {
        if (!uri.getScheme().startsWith("http")) {
            return List.of(Proxy.NO_PROXY);
        }
        asked.add(uri.getPath());
        return List.of(answers.remove().get());
    }

    @Override
    public void connectFailed(URI uri, SocketAddress proxy, IOException cause) {
        failed.add(proxy);
    }
}
