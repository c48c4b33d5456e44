package weft.http.engine;

import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.net.HttpURLConnection;
import java.net.URI;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse.BodyHandlers;
import java.nio.file.Files;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import weft.Weft;

/** Every way to call a fetcher. Each returns the text that the server sent. A new feature joins the contract by a line here. */
enum Way {
    GET(call -> call.text(call.http.get(call.url).bytes())),
    SEND(call -> call.text(call.http
            .send(call.request("PUT").body("text/plain", call.payload()))
            .bytes())),
    STREAM(call -> call.http.stream(call.request("GET"), (_, body) -> call.read(body))),
    OPEN(call -> call.readAndClose(call.http.open(call.request("GET")).body())),
    DOWNLOAD(Way::download),
    EVENTS(call -> call.first(call.http.events(call.request("GET"))).data()),
    UPLOAD(call -> call.text(call.http
            .send(call.request("POST").body("text/plain", new ByteArrayInputStream(call.payload())))
            .bytes())),
    FETCH_ALL(call -> call.text(call.first(call.http.fetchAll(List.of(call.url, call.url)))
            .response()
            .bytes())),
    HEDGED(call -> call.text(
            call.http.send(call.request("GET").header(Hedge.HEADER, "yes")).bytes())),
    CLIENT_SEND(call -> call.readAndClose(
            call.client.send(post(call), BodyHandlers.ofInputStream()).body())),
    CLIENT_SEND_ASYNC(call -> call.text(
            await(call.client.sendAsync(post(call), BodyHandlers.ofByteArray())).body())),
    URL_HANDLER(call -> call.readAndClose(call.connection().getInputStream())),
    URL_HANDLER_UPLOAD(Way::uploadByUrl);

    @SuppressWarnings("ImmutableEnumChecker") // Each is a lambda without state.
    final Weft.Mapper<OneCall, String, Exception> fetch;

    Way(Weft.Mapper<OneCall, String, Exception> fetch) {
        this.fetch = fetch;
    }

    private static String download(OneCall call) throws IOException {
        call.http.download(call.request("GET"), call.file, (_, _) -> call.walkAwayIfDue());
        return Files.readString(call.file);
    }

    private static String uploadByUrl(OneCall call) throws IOException {
        HttpURLConnection connection = call.connection();
        connection.setDoOutput(true);
        connection.setChunkedStreamingMode(0);
        OutputStream out = connection.getOutputStream();
        out.write(call.payload());
        call.walkAwayIfDue();
        out.close();
        return call.readAndClose(connection.getInputStream());
    }

    private static HttpRequest post(OneCall call) {
        return HttpRequest.newBuilder(URI.create(call.url))
                .POST(HttpRequest.BodyPublishers.ofByteArray(call.payload()))
                .build();
    }

    private static <T> T await(CompletableFuture<T> future) throws Exception {
        try {
            return future.get();
        } finally {
            future.cancel(true);
        }
    }
}
