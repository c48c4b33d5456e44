package weft.http;

import java.util.ArrayDeque;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import org.jspecify.annotations.Nullable;
import weft.http.jetty.Link;
import weft.http.url.Url;
import weft.hub.Ring;

/** A fetcher's open connections. Only so many stay idle, over all hosts, or a long list would use up descriptors. */
final class Links {
    private final int mostIdle;
    private final Set<Link> open = new HashSet<>();
    private final Map<Url.Origin, ArrayDeque<Link>> idleByOrigin = new HashMap<>();
    private final Ring<Link> idleByAge = new Ring<>();
    private boolean closed;

    Links(int mostIdle) {
        this.mostIdle = mostIdle;
    }

    void checkOpen() {
        if (closed) {
            throw Fetcher.closedException();
        }
    }

    /** Takes charge of a new connection, which is in use. */
    void adopt(Link link) {
        open.add(link);
        link.whenClosed(() -> {
            open.remove(link);
            forgetIdle(link);
        });
        if (closed) {
            link.close();
            checkOpen();
        }
    }

    /** The idle connection that was used last, since a server is least likely to have closed that one. */
    @Nullable
    Link take(Url.Origin origin) {
        for (var idle = idleByOrigin.get(origin); idle != null && !idle.isEmpty(); ) {
            Link link = idle.getLast();
            forgetIdle(link);
            if (link.isOpen()) {
                return link;
            }
            link.close();
        }
        return null;
    }

    void keep(Link link) {
        idleByOrigin.computeIfAbsent(link.origin(), _ -> new ArrayDeque<>(2)).add(link);
        idleByAge.add(link);
        if (idleByAge.size() > mostIdle) {
            Objects.requireNonNull(idleByAge.first()).close();
        }
    }

    void close() {
        closed = true;
        List.copyOf(open).forEach(Link::close);
    }

    private void forgetIdle(Link link) {
        idleByAge.remove(link);
        ArrayDeque<Link> idle = idleByOrigin.get(link.origin());
        if (idle != null && idle.removeLastOccurrence(link) && idle.isEmpty()) {
            idleByOrigin.remove(link.origin());
        }
    }
}
