package dev.sluice.docs;

import static java.util.stream.Collectors.toMap;
import static org.assertj.core.api.Assertions.assertThat;

import dev.sluice.error.ErrorCategory;
import dev.sluice.error.ErrorCode;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

/** What the manual points to is there. */
class ManualReferencesTest {
    @Test
    void everyRelativeLinkAndAnchorResolves() throws IOException {
        List<String> broken = new ArrayList<>();
        for (Page page : Page.all()) {
            targets(page).filter(target -> !resolves(page, target)).forEach(target -> broken.add(page + ": " + target));
        }
        assertThat(broken).isEmpty();
    }

    @Test
    void theReadmeLinksToEveryPage() throws IOException {
        List<Page> pages = Page.all();

        assertThat(targets(pages.get(0)))
                .containsAll(pages.stream().skip(1).map(page -> "docs/" + page).toList());
    }

    @Test
    void theTourNamesMethodsThatItsClassesDeclare() {
        Page tour = Page.named("architecture.md");

        assertThat(matches("\\[`\\w+\\.(\\w+)`]\\[(\\w+)]", tour.prose()))
                .isNotEmpty()
                .allSatisfy(link -> {
                    Path source = tour.path().resolveSibling(definition(tour, link.group(2)));
                    assertThat(source).content().containsPattern("[\\w>] " + link.group(1) + "\\([^;]*\\{");
                });
    }

    @Test
    void everyErrorCodeIsListedUnderItsCategory() {
        Map<ErrorCode, ErrorCategory> listed = new EnumMap<>(ErrorCode.class);
        ErrorCategory category = null;
        for (MatchResult row : matches(
                        "(?m)^\\| (?:`([A-Z]+)`[^|]*)?\\|((?: `[A-Z_]+`,?)+) \\|",
                        Page.named("embedding.md").prose())
                .toList()) {
            category = row.group(1) == null ? category : ErrorCategory.valueOf(row.group(1));
            for (MatchResult code : matches("\\w+", row.group(2)).toList()) {
                listed.put(ErrorCode.valueOf(code.group()), category);
            }
        }

        assertThat(listed)
                .isEqualTo(Arrays.stream(ErrorCode.values()).collect(toMap(code -> code, ErrorCode::category)));
    }

    private static Stream<String> targets(Page page) {
        String withoutCode = page.prose().replaceAll("`[^`]*`", "code");
        return Stream.concat(
                        matches("]\\(([^)]*)\\)", withoutCode).map(link -> link.group(1)),
                        matches("]\\[([^]]*)]", withoutCode).map(link -> definition(page, link.group(1))))
                .filter(target -> !target.matches("https?://.*"));
    }

    private static String definition(Page page, String label) {
        return matches("(?m)^\\[" + Pattern.quote(label) + "]: (.*)$", page.prose())
                .map(line -> line.group(1))
                .findFirst()
                .orElseThrow(() -> new AssertionError(page + " does not define the link [" + label + "]"));
    }

    private static boolean resolves(Page page, String target) {
        String[] parts = target.split("#", 2);
        Path file = parts[0].isEmpty() ? page.path() : page.path().resolveSibling(parts[0]);
        return Files.exists(file)
                && (parts.length == 1 || Page.read(file).anchors().contains(parts[1]));
    }

    private static Stream<MatchResult> matches(String regex, String text) {
        return Pattern.compile(regex).matcher(text).results();
    }
}
