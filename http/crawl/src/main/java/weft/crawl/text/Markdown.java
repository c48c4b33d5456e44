package weft.crawl.text;

import java.util.ArrayDeque;
import java.util.Deque;
import java.util.List;
import java.util.Optional;
import java.util.StringJoiner;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;
import weft.crawl.markup.Attributes;
import weft.crawl.markup.ImageSources;
import weft.crawl.markup.Name;
import weft.crawl.text.MarkdownLine.Style;
import weft.http.url.Url;

/** Writes a page as GitHub's Markdown, with headings, lists, quotes, tables, code, links and images. */
public final class Markdown extends TextWriter {
    /** Each level copies and indents all that is in it, so deeper ones are only paragraphs. */
    private static final int DEEPEST = 20;

    private static final Pattern LANGUAGE =
            Pattern.compile("(?<!\\S)(?:language|lang|highlight)-(?!default|none)([\\w+#-]{1,30})");
    private static final Runnable NOTHING = Markdown::doNothing;

    /** What holds blocks: the page, an item, a quote or a cell. */
    private static final class Box {
        final StringBuilder blocks = new StringBuilder();

        /** The list whose item came last, if nothing has come since. */
        @Nullable
        Numbering lastList;

        void add(String block, String gap) {
            if (!block.isEmpty()) {
                blocks.append(blocks.isEmpty() ? "" : gap).append(block);
                lastList = null;
            }
        }
    }

    private static final class Numbering {
        final boolean ordered;
        long next;
        String lastMarker = "";

        Numbering(boolean ordered, long first) {
            this.ordered = ordered;
            this.next = first;
        }
    }

    private record Image(String description, boolean inNoscript) {}

    private final Function<String, Optional<Url>> resolve;
    private final MarkdownLine line = new MarkdownLine();
    private final Deque<Runnable> onEnd = new ArrayDeque<>();
    private final Deque<Box> boxes = new ArrayDeque<>(List.of(new Box()));
    private final Deque<Numbering> lists = new ArrayDeque<>();
    private final Deque<MarkdownTable> tables = new ArrayDeque<>();
    private @Nullable StringBuilder code;
    private String language = "";
    private String formulaDelimiter = "";
    private int hiddenDepth;
    private int noscriptDepth;

    /** The last image, if no text has come since. */
    private @Nullable Image lastImage;

    /** @param resolve makes a reference into a URL, if it is one of the web */
    public Markdown(Function<String, Optional<Url>> resolve) {
        this.resolve = resolve;
    }

    @Override
    void enter(Name name, Attributes attributes) {
        if (Blocks.holdsNoText(name)) {
            hiddenDepth++;
            onEnd.push(() -> hiddenDepth--);
        } else if (code != null) {
            code.append(name.is("br") || (Blocks.isBlock(name) && !endsLine(code)) ? "\n" : "");
            noteLanguage(attributes);
            onEnd.push(NOTHING);
        } else if (whiteSpace.isCode(name, attributes) && !name.is("pre")) {
            onEnd.push(startStyledCode(name, attributes));
        } else {
            onEnd.push(Blocks.isBlock(name) ? startBlock(name, attributes) : startInline(name, attributes));
        }
    }

    @Override
    void write(String piece) {
        if (hiddenDepth > 0) {
            return;
        }
        lastImage = piece.isBlank() ? lastImage : null;
        if (code != null) {
            code.append(piece);
        } else if (!formulaDelimiter.isEmpty()) {
            line.appendFormula(piece, formulaDelimiter);
        } else if (whiteSpace.keepsLines()) {
            line.appendLines(piece);
        } else {
            line.append(piece);
        }
    }

    @Override
    void leave(Name name) {
        if (code == null && Blocks.isBlock(name)) {
            endParagraph();
        }
        onEnd.pop().run();
    }

    @Override
    boolean spellsIndexes() {
        return code != null || line.isIn(Style.CODE);
    }

    public String take() {
        endDocument();
        endParagraph();
        return boxes.element().blocks.toString();
    }

    /** Returns what is to be done at its end, as the other methods of this name do. */
    private Runnable startBlock(Name name, Attributes attributes) {
        endParagraph();
        if (name.is("pre")) {
            return startCode(attributes, this::addCodeBlock);
        }
        if (boxes.size() > DEEPEST) {
            return NOTHING;
        }
        if (Blocks.headingLevel(name) > 0) {
            tables.forEach(MarkdownTable::markAsLayout);
            String marks = "#".repeat(Blocks.headingLevel(name)) + " ";
            return startBox(heading -> addBlock(
                    heading.isEmpty()
                            ? ""
                            : marks + heading.replaceAll("\\s++", " ").replaceFirst(" (#++)$", " \\\\$1")));
        }
        return switch (name.local()) {
            case "ul", "ol", "menu" -> startList(new Numbering(name.is("ol"), numberIn(attributes.get("start"))));
            case "li" -> startItem(lists.isEmpty() ? new Numbering(false, 1) : lists.element(), attributes);
            case "blockquote" ->
                startBox(quote -> addBlock(quote.lines()
                        .map(each -> each.isEmpty() ? ">" : "> " + each)
                        .collect(Collectors.joining("\n"))));
            case "table" -> startTable(attributes);
            case "tr", "td", "th" -> tables.isEmpty() ? NOTHING : startPartOfTable(name, attributes, tables.element());
            case "hr" -> () -> addBlock("---");
            default -> startPlainBlock(attributes);
        };
    }

    private Runnable startInline(Name name, Attributes attributes) {
        switch (name.local()) {
            case "br" -> line.breakLine();
            case "img" -> addImage(attributes);
            case "button", "option", "textarea" -> line.append(" ");
            default -> {}
        }
        return switch (name.local()) {
            case "a" ->
                attributes.has("href")
                        ? targetOf(attributes.get("href"))
                                .map(target -> startSpan(Style.LINK, target))
                                .orElse(NOTHING)
                        : NOTHING;
            case "strong", "b" -> startSpan(Style.STRONG, "");
            case "em", "i" -> startSpan(Style.EMPHASIS, "");
            case "del", "s", "strike" -> startSpan(Style.STRUCK, "");
            case "sup" -> startSpan(Style.RAISED, "");
            case "sub" -> startSpan(Style.LOWERED, "");
            case "math" -> {
                formulaDelimiter = attributes.has("display") ? "$$" : "$";
                yield () -> formulaDelimiter = "";
            }
            case "noscript" -> {
                noscriptDepth++;
                yield () -> noscriptDepth--;
            }
            case "code", "kbd", "samp", "tt" -> startSpan(Style.CODE, "");
            default -> NOTHING;
        };
    }

    /** An image that a script loads often has a twin in a noscript element. */
    private void addImage(Attributes attributes) {
        Image image = new Image(attributes.get("alt"), noscriptDepth > 0);
        if (new Image(image.description(), !image.inNoscript()).equals(lastImage)) {
            lastImage = null;
        } else if (!image.description().isBlank()) {
            ImageSources.of(attributes)
                    .map(this::targetOf)
                    .flatMap(Optional::stream)
                    .findFirst()
                    .ifPresent(source -> {
                        line.appendImage(image.description(), source);
                        lastImage = image;
                    });
        }
    }

    private Runnable startSpan(Style style, String target) {
        return line.open(style, target) ? line::close : NOTHING;
    }

    /** Highlighters often name the language on an element around the code. */
    private Runnable startPlainBlock(Attributes attributes) {
        String outer = language;
        noteLanguage(attributes);
        return () -> language = outer;
    }

    /** Code that only a style sets apart is a block if it has several lines. */
    private Runnable startStyledCode(Name name, Attributes attributes) {
        return startCode(attributes, text -> {
            if (Blocks.isBlock(name) || text.strip().contains("\n")) {
                endParagraph();
                addCodeBlock(text);
            } else {
                Runnable endSpan = startSpan(Style.CODE, "");
                line.append(text);
                endSpan.run();
            }
        });
    }

    private Runnable startCode(Attributes attributes, Consumer<String> onText) {
        Runnable restoreLanguage = startPlainBlock(attributes);
        StringBuilder text = new StringBuilder();
        code = text;
        return () -> {
            code = null;
            onText.accept(text.toString());
            restoreLanguage.run();
        };
    }

    private void addCodeBlock(String text) {
        String fence = MarkdownLine.fenceFor(text, 3);
        String lines = text.lines()
                .dropWhile(String::isBlank)
                .collect(Collectors.joining("\n"))
                .stripTrailing();
        addBlock(lines.isEmpty() ? "" : fence + language + "\n" + lines + "\n" + fence);
    }

    /** A list directly in a list belongs to the item before it. */
    @SuppressWarnings("ReferenceEquality")
    private Runnable startList(Numbering list) {
        Box box = boxes.element();
        Numbering outer = lists.peek();
        lists.push(list);
        if (outer == null || box.lastList != outer) {
            return lists::pop;
        }
        return startBox(items -> {
            lists.pop();
            box.add(indented(" ".repeat(outer.lastMarker.length()), items), canFollowText(items) ? "\n" : "\n\n");
            box.lastList = outer;
        });
    }

    @SuppressWarnings("ReferenceEquality")
    private Runnable startItem(Numbering list, Attributes attributes) {
        list.next = attributes.has("value") ? numberIn(attributes.get("value")) : list.next;
        String marker = list.ordered ? list.next++ + ". " : "- ";
        return startBox(item -> {
            Box box = boxes.element();
            if (!item.isEmpty()) {
                boolean isTight = box.lastList == list || (lists.size() > 1 && canFollowText(marker));
                box.add(indented(marker, item), isTight ? "\n" : "\n\n");
                box.lastList = list;
                list.lastMarker = marker;
            }
        });
    }

    private static String indented(String marker, String blocks) {
        return blocks.isEmpty() ? "" : marker + indentLater(blocks, " ".repeat(marker.length()));
    }

    /** Indents each line but the first, unless it is empty. */
    private static String indentLater(String blocks, String indent) {
        StringJoiner lines = new StringJoiner("\n");
        String[] all = blocks.split("\n", -1);
        for (int i = 0; i < all.length; i++) {
            lines.add(i == 0 || all[i].isEmpty() ? all[i] : indent + all[i]);
        }
        return lines.toString();
    }

    /** Any other number needs a blank line before it, to start a list. */
    private static boolean canFollowText(String list) {
        return list.startsWith("- ") || list.startsWith("1. ");
    }

    private Runnable startTable(Attributes attributes) {
        tables.forEach(MarkdownTable::markAsLayout);
        tables.push(new MarkdownTable());
        if (attributes.get("role").equals("presentation")) {
            tables.element().markAsLayout();
        }
        return () -> {
            MarkdownTable table = tables.pop();
            addBlock(table.render());
            addCodeBlock(table.code());
        };
    }

    private Runnable startPartOfTable(Name name, Attributes attributes, MarkdownTable table) {
        if (!Blocks.isCell(name)) {
            table.startRow();
            return NOTHING;
        }
        if (WhiteSpace.isLineOfCode(attributes)) {
            return startCode(attributes, table::addLineOfCode);
        }
        if (name.is("th")) {
            table.noteHeaderCell();
        }
        int columnSpan = numberIn(attributes.get("colspan"));
        int rowSpan = numberIn(attributes.get("rowspan"));
        return startBox(cell -> table.addCell(cell, columnSpan, rowSpan));
    }

    private Runnable startBox(Consumer<String> onContent) {
        boxes.push(new Box());
        return () -> onContent.accept(boxes.pop().blocks.toString());
    }

    private void endParagraph() {
        addBlock(line.take());
    }

    private void addBlock(String block) {
        boxes.element().add(block, "\n\n");
    }

    private void noteLanguage(Attributes attributes) {
        String classes = attributes.get("class");
        if (classes.contains("-")) {
            Matcher named = LANGUAGE.matcher(classes);
            language = named.find() ? named.group(1) : language;
        }
    }

    private Optional<String> targetOf(String reference) {
        int hash = reference.indexOf('#');
        String fragment = hash < 0 ? "" : reference.substring(hash).strip();
        return resolve.apply(reference).map(url -> asTarget(url + fragment));
    }

    private static String asTarget(String url) {
        StringBuilder target = new StringBuilder(url.length());
        for (int i = 0; i < url.length(); i++) {
            char next = url.charAt(i);
            switch (next) {
                case ' ' -> target.append("%20");
                case '(' -> target.append("%28");
                case ')' -> target.append("%29");
                case '<', '>', '\\', 0x7F -> {}
                default -> {
                    if (next > ' ') {
                        target.append(next);
                    }
                }
            }
        }
        return target.toString();
    }

    private static void doNothing() {}

    private static boolean endsLine(StringBuilder text) {
        return text.isEmpty() || text.charAt(text.length() - 1) == '\n';
    }

    private static int numberIn(String attribute) {
        return !attribute.isEmpty() && attribute.matches("\\d{1,6}") ? Integer.parseInt(attribute) : 1;
    }
}
