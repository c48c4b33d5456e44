package weft.http.text;

import java.nio.ByteBuffer;

/** How the bytes of a legacy encoding group into characters. */
enum ByteLayout {
    SINGLE_BYTE,
    DOUBLE_BYTE,
    SHIFT_JIS,
    EUC_JP,
    GB18030;

    /** The length of the sequence at the buffer's position. It may be more than the buffer has. */
    int lengthOfNext(ByteBuffer in) {
        int lead = Byte.toUnsignedInt(in.get(in.position()));
        if (!isLead(lead)) {
            return 1;
        }
        if (this == EUC_JP && lead == 0x8F && mayBe(in, 1, 0xA1, 0xFE)) {
            return 3;
        }
        if (this == GB18030 && mayBe(in, 1, '0', '9')) {
            return mayBe(in, 2, 0x81, 0xFE) && mayBe(in, 3, '0', '9') ? 4 : 1;
        }
        return 2;
    }

    boolean isLead(int first) {
        return switch (this) {
            case SINGLE_BYTE -> false;
            case DOUBLE_BYTE, GB18030 -> first >= 0x81 && first <= 0xFE;
            case SHIFT_JIS -> (first >= 0x81 && first <= 0x9F) || (first >= 0xE0 && first <= 0xFC);
            case EUC_JP -> first == 0x8E || first == 0x8F || (first >= 0xA1 && first <= 0xFE);
        };
    }

    /** Whether the byte at that offset is in the range, or is yet to come. */
    private static boolean mayBe(ByteBuffer in, int offset, int least, int most) {
        if (offset >= in.remaining()) {
            return true;
        }
        int value = Byte.toUnsignedInt(in.get(in.position() + offset));
        return value >= least && value <= most;
    }
}
