package weft.http.cookie;

import com.google.common.net.InternetDomainName;
import weft.http.url.Url;

/** Where one owner's names end, by the Public Suffix List that Guava keeps. */
final class PublicSuffixes {
    private PublicSuffixes() {}

    /** The name that was registered, as example.co.uk is for www.example.co.uk. An address or a suffix is its own. */
    static String siteOf(Url url) {
        String host = url.host();
        if (url.hasLiteralAddress()) {
            return host;
        }
        // Guava's own search refuses a name with an odd label, and knows no suffix for one such as printer.lan.
        String site = host;
        for (int dot = host.lastIndexOf('.', host.length() - 2); dot > 0; dot = host.lastIndexOf('.', dot - 1)) {
            String suffix = host.substring(dot + 1);
            if (isTopLevel(suffix) || isListed(suffix)) {
                site = host.substring(host.lastIndexOf('.', dot - 1) + 1);
            }
        }
        return isListed(host) ? host : site;
    }

    private static boolean isTopLevel(String name) {
        return name.lastIndexOf('.', name.length() - 2) < 0;
    }

    static boolean isListed(String name) {
        return InternetDomainName.isValid(name) && InternetDomainName.from(name).isPublicSuffix();
    }
}
