package weft.sim.http;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.github.tomakehurst.wiremock.http.Cookie;
import com.github.tomakehurst.wiremock.http.FormParameter;
import com.github.tomakehurst.wiremock.http.HttpHeader;
import com.github.tomakehurst.wiremock.http.HttpHeaders;
import com.github.tomakehurst.wiremock.http.ImmutableRequest;
import com.github.tomakehurst.wiremock.http.RequestMethod;
import com.github.tomakehurst.wiremock.http.multipart.PartParser;
import java.net.URLDecoder;
import java.util.ArrayList;
import java.util.Collection;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.function.BiFunction;
import java.util.function.UnaryOperator;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** A simulated host's request, as WireMock matches it. Its own class for that knows no cookies, forms or parts. */
public final class WireMockRequest extends ImmutableRequest {
    public WireMockRequest(Incoming request) {
        super(
                (request.secure() ? "https://" : "http://")
                        + Objects.requireNonNullElse(request.fields().get("Host"), "localhost")
                        + asUri(request.target()),
                RequestMethod.fromString(request.method()),
                request.protocol(),
                request.client().getHostAddress(),
                new HttpHeaders(request.fields().stream()
                        .map(field -> new HttpHeader(field.getName(), field.getValue()))
                        .toList()),
                request.body().toByteArray(),
                Objects.requireNonNullElse(request.fields().get("Content-Type"), "")
                        .startsWith("multipart/"),
                false);
    }

    @Override
    public Map<String, Cookie> getCookies() {
        String all =
                containsHeader("Cookie") ? String.join("; ", header("Cookie").values()) : "";
        return pairs(all, ";\\s*", UnaryOperator.identity(), (_, values) -> new Cookie(values));
    }

    @Override
    public Map<String, FormParameter> formParameters() {
        boolean isForm = containsHeader("Content-Type")
                && getHeader("Content-Type").startsWith("application/x-www-form-urlencoded");
        return pairs(isForm ? getBodyAsString() : "", "&", text -> URLDecoder.decode(text, UTF_8), FormParameter::new);
    }

    @Override
    public FormParameter formParameter(String name) {
        return formParameters().getOrDefault(name, FormParameter.absent(name));
    }

    @Override
    public Collection<Part> getParts() {
        return isMultipart() ? PartParser.parseFrom(this) : List.of();
    }

    @Override
    public @Nullable Part getPart(String name) {
        return getParts().stream()
                .filter(part -> name.equals(part.getName()))
                .findFirst()
                .orElse(null);
    }

    private static <T> Map<String, T> pairs(
            String text, String separator, UnaryOperator<String> decode, BiFunction<String, List<String>, T> make) {
        Map<String, List<String>> values = new LinkedHashMap<>();
        for (String pair : text.split(separator, 0)) {
            String[] parts = pair.split("=", 2);
            if (parts.length == 2) {
                values.computeIfAbsent(decode.apply(parts[0]), _ -> new ArrayList<>())
                        .add(decode.apply(parts[1]));
            }
        }
        return values.entrySet().stream()
                .collect(Collectors.toMap(Map.Entry::getKey, each -> make.apply(each.getKey(), each.getValue())));
    }

    /** The web allows more in a target than java.net.URI does. */
    private static String asUri(String target) {
        return Pattern.compile("[\"<>\\\\^`{|}]|%(?!\\p{XDigit}{2})")
                .matcher(target)
                .replaceAll(odd -> "%%%02X".formatted((int) odd.group().charAt(0)));
    }
}
