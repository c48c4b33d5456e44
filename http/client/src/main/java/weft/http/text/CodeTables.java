package weft.http.text;

import java.nio.charset.Charset;
import java.util.HashMap;
import java.util.HexFormat;
import java.util.Map;
import java.util.Set;
import java.util.function.IntFunction;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** The Encoding Standard's tables, each as one of the JDK's charsets and the codes at which the two differ. */
final class CodeTables {
    /** The JDK has neither. Each starts at 0xA1. */
    private static final String ISO_8859_10 =
            "ĄĒĢĪĨĶ§ĻĐŠŦŽ\u00ADŪŊ°ąēģīĩķ·ļđšŧž―ūŋĀÁÂÃÄÅÆĮČÉĘËĖÍÎÏÐŅŌÓÔÕÖŨØŲÚÛÜÝÞßāáâãäåæįčéęëėíîïðņōóôõöũøųúûüýþĸ";

    private static final String ISO_8859_14 =
            "Ḃḃ£ĊċḊ§Ẁ©ẂḋỲ\u00AD®ŸḞḟĠġṀṁ¶ṖẁṗẃṠỳẄẅṡÀÁÂÃÄÅÆÇÈÉÊËÌÍÎÏŴÑÒÓÔÕÖṪØÙÚÛÜÝŶßàáâãäåæçèéêëìíîïŵñòóôõöṫøùúûüýŷÿ";

    /** Hong Kong's second codes for characters that Big5 has elsewhere, and four letters with two accents. */
    private static final String BIG5_ADDITIONS = """
            8E69箸 8E6F簆 8E7E糎 8EAB緒 8EB4縝 8ECD者 8ED0耨 8F57菁 8F69蒨 8F6E萏 8FCB覦 8FCC覩 8FFE起 906D都 907A銹
            90DC靜 90F1響 91BF鼖 9244蔃 92AF兙 92B0兛 92B1兝 92B2兞 92C8鍮 92D1瑹 9447浧 94CA禛 95D9邗 9644靝 96ED瀞
            96FC嬨 9B76爁 9B78矗 9B7B纇 9BC6駖 9BDE釔 9BEC惞 9BF6澶 9C42輶 9C53侻 9C62營 9C68鄄 9C6B鷰 9C77菏 9CBC尐
            9CBD秣 9CD0婧 9D57輋 9D5A筑 9DC4拐 9EA9恢 9EEF痹 9EFD汊 9F60鬮 9F66鼗 9FCB僭 9FD8弌 A063蠏 A077拎 A0D5瑨
            A0DF煢 A0E4牐 C6CF廴 C6D3无 C6D5癶 C6D7隶 C6DE〃 C6DF仝 FA5F倩 FA66偽 FABD包 FAC5卄 FAD5卿 FB48嘅 FBB8婷
            FBF3幵 FBF9廐 FC4F彘 FC6C悤 FCB9撐 FCE2晴 FCF1杞 FDB7沜 FDB8渝 FDBB港 FDF1煮 FE52猪 FE6F瑜 FEAA瓩 FEDD砉
            8862Ê\u0304 8864Ê\u030C 88A3ê\u0304 88A5ê\u030C
            """;

    /** The euro of Windows, a wide space, and the codes that the standard's edition of 2022 moved. */
    private static final String GB18030_CORRECTIONS = """
            80€ A3A0\u3000 82359037\u9FB4 82359038\u9FB5 82359039\u9FB6 82359130\u9FB7 82359131\u9FB8
            82359132\u9FB9 82359133\u9FBA 82359134\u9FBB 84318236\uFE10 84318237\uFE11 84318238\uFE12 84318239\uFE13
            84318330\uFE14 84318331\uFE15 84318332\uFE16 84318333\uFE17 84318334\uFE18 84318335\uFE19
            """;

    /** Big5 has these box-drawing characters and numerals twice, and browsers send the later code. */
    private static final Set<Integer> BIG5_UNSENT = Set.of(0xA2A4, 0xA2A5, 0xA2A6, 0xA2A7, 0xA2CC, 0xA2CE);

    private static final Pattern CORRECTION = Pattern.compile("(\\p{XDigit}++)(\\S++)");

    private CodeTables() {}

    static CodeTable named(String name) {
        return switch (name) {
            case "big5" -> big5();
            case "euc-jp" -> eucJp();
            case "euc-kr" -> eucKr();
            case "gbk", "gb18030" -> gb18030();
            case "shift_jis" -> shiftJis();
            case "iso-8859-8-i" -> singleByte("ISO-8859-8", "");
            case "iso-8859-10" -> singleByte("ISO-8859-4", code -> isoLetter(ISO_8859_10, code));
            case "iso-8859-14" -> singleByte("ISO-8859-15", code -> isoLetter(ISO_8859_14, code));
            case "koi8-u" -> singleByte(name, "AEў BEЎ");
            case "macintosh" -> singleByte("x-MacRoman", "");
            case "windows-1255" -> singleByte(name, "CA\u05BA");
            case "x-mac-cyrillic" -> singleByte("x-MacUkraine", "FF€");
            case "x-user-defined" -> singleByte("ISO-8859-1", code -> Character.toString(0xF700 + code));
            default -> singleByte(name, "");
        };
    }

    private static String isoLetter(String letters, int code) {
        return Character.toString(code <= 0xA0 ? code : letters.charAt(code - 0xA1));
    }

    /** The gaps that Windows leaves below 0xA0 are control characters. */
    private static CodeTable singleByte(String javaName, String corrections) {
        IntFunction<String> java = corrected(Charset.forName(javaName), corrections);
        return singleByte(
                javaName,
                code -> code < 0xA0 && java.apply(code).isEmpty() ? Character.toString(code) : java.apply(code));
    }

    private static CodeTable singleByte(String javaName, IntFunction<String> source) {
        return new CodeTable(Charset.forName(javaName), ByteLayout.SINGLE_BYTE, source, _ -> true);
    }

    private static CodeTable big5() {
        Charset charset = Charset.forName("x-MS950-HKSCS");
        IntFunction<String> java = corrected(charset, BIG5_ADDITIONS + "A3E0␡");
        return new CodeTable(
                charset,
                ByteLayout.DOUBLE_BYTE,
                code -> code >= 0xA3C0 && code < 0xA3E0
                        ? Character.toString('␀' + code - 0xA3C0)
                        : unlessPrivate(java.apply(code)),
                code -> code >= 0xA140 && !BIG5_UNSENT.contains(code));
    }

    private static CodeTable eucKr() {
        Charset charset = Charset.forName("x-windows-949");
        return new CodeTable(charset, ByteLayout.DOUBLE_BYTE, code -> unlessPrivate(decode(code, charset)), _ -> true);
    }

    private static CodeTable gb18030() {
        Charset charset = Charset.forName("GB18030");
        return new CodeTable(
                charset, ByteLayout.GB18030, corrected(charset, GB18030_CORRECTIONS), code -> code != 0xA3A0);
    }

    /** Rows 0xED to 0xF9 are NEC's copy of IBM's characters, and then private ones. */
    private static CodeTable shiftJis() {
        Charset charset = Charset.forName("windows-31j");
        return new CodeTable(
                charset, ByteLayout.SHIFT_JIS, corrected(charset, "80\u0080"), code -> code < 0xED00 || code >= 0xFA00);
    }

    /** Its main plane is that of Windows' Shift_JIS, with the circled digits and all, in rows of 94. */
    private static CodeTable eucJp() {
        Charset charset = Charset.forName("EUC-JP");
        Charset windows = Charset.forName("windows-31j");
        IntFunction<String> source = code -> {
            int row = (code >> 8) - 0xA1;
            int cell = (code & 0xFF) - 0xA1;
            boolean inMainPlane = row >= 0 && row < 94 && cell >= 0 && cell < 94;
            return inMainPlane ? decode(shiftJisCode(row * 94 + cell), windows) : decode(code, charset);
        };
        return new CodeTable(charset, ByteLayout.EUC_JP, source, _ -> true);
    }

    private static int shiftJisCode(int index) {
        int row = index / 188;
        int cell = index % 188;
        int lead = row + (row < 0x1F ? 0x81 : 0xC1);
        int trail = cell + (cell < 0x3F ? 0x40 : 0x41);
        return lead << 8 | trail;
    }

    /** @param corrections words, each a code in hex and then its text */
    private static IntFunction<String> corrected(Charset charset, String corrections) {
        Map<Integer, String> texts = new HashMap<>();
        for (Matcher word = CORRECTION.matcher(corrections); word.find(); ) {
            texts.put(HexFormat.fromHexDigits(word.group(1)), word.group(2));
        }
        return code -> texts.getOrDefault(code, decode(code, charset));
    }

    private static String decode(int code, Charset charset) {
        String text = new String(CodeTable.bytesOf(code), charset);
        return text.contains("\uFFFD") ? "" : text;
    }

    private static String unlessPrivate(String text) {
        return !text.isEmpty() && Character.getType(text.charAt(0)) == Character.PRIVATE_USE ? "" : text;
    }
}
