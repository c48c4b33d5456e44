package weft.http.connect.address;

import static org.assertj.core.api.Assertions.assertThat;

import java.net.Inet6Address;
import java.net.InetAddress;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Only the classifier: nothing is dialled. */
class AddressesTest {
    private static final List<String> WRAPPERS = List.of("::%s", "::ffff:0:%s", "64:ff9b::%s", "2002:%s::1");

    @ParameterizedTest
    @CsvSource({"127.0.0.1, false", "10.1.2.3, false", "169.254.1.1, false", "192.168.0.1, false", "203.0.113.7, true"})
    void wrappedAddressIsJudgedByTheOneInside(String inside, boolean isPublic) throws Exception {
        int bits = ByteBuffer.wrap(InetAddress.ofLiteral(inside).getAddress()).getInt();
        List<InetAddress> wrapped = new ArrayList<>();
        WRAPPERS.forEach(form -> wrapped.add(InetAddress.ofLiteral(form.formatted(groups(bits)))));
        wrapped.add(InetAddress.ofLiteral("2001:0:cb00:7107::" + groups(~bits)));
        byte[] mapped = ByteBuffer.allocate(16)
                .putShort(10, (short) -1)
                .putInt(12, bits)
                .array();
        wrapped.add(Inet6Address.getByAddress("as-a-resolver-gives-it", mapped, 0));
        assertThat(wrapped).allMatch(address -> Addresses.isPublic(address) == isPublic);
    }

    @ParameterizedTest
    @ValueSource(strings = {"64:ff9b:1::cb00:7107", "255.255.255.255", "192.0.0.8", "198.18.0.1", "fec0::1"})
    void reservedAddressIsNotPublic(String address) {
        assertThat(Addresses.isPublic(InetAddress.ofLiteral(address))).isFalse();
    }

    private static String groups(int bits) {
        return "%x:%x".formatted(bits >>> 16, bits & 0xFFFF);
    }
}
