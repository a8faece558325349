package dev.sluice.formats.internal.table;

import static dev.sluice.error.ErrorCode.FILE_NOT_FOUND;
import static dev.sluice.error.ErrorCode.INVALID_ARGUMENT;
import static dev.sluice.error.ErrorCode.LIMIT_EXCEEDED;
import static java.util.concurrent.CompletableFuture.completedFuture;

import dev.sluice.error.SluiceException;
import dev.sluice.formats.internal.storage.HostFile;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Executor;

/** The files that the host named, in its order. */
public final class HostListing implements Listing {
    private final List<ListedFile> files = new ArrayList<>();

    public HostListing(List<HostFile> named) {
        if (named.size() > MAX_FILES) {
            throw new SluiceException(
                    LIMIT_EXCEEDED, "a table has at most " + MAX_FILES + " files, not " + named.size());
        }
        Set<String> seen = new HashSet<>();
        for (HostFile file : named) {
            if (!seen.add(file.name())) {
                throw new SluiceException(INVALID_ARGUMENT, file.name() + " is listed twice");
            }
            List<String> path = List.of(file.name().split("/", -1));
            String name = path.get(path.size() - 1);
            if (named.size() == 1 || !(StrayFiles.isHidden(name) || StrayFiles.isStray(name, file.size()))) {
                files.add(new ListedFile(file, PartitionFolders.parse(path.subList(0, path.size() - 1), file.name())));
            }
        }
        if (files.isEmpty()) {
            throw new SluiceException(
                    FILE_NOT_FOUND, "there is no data file among the " + named.size() + " that were listed");
        }
    }

    @Override
    public String name() {
        return files.get(0).file().name() + (files.size() == 1 ? "" : " and " + (files.size() - 1) + " more");
    }

    @Override
    public CompletableFuture<List<ListedFile>> list(Executor blocking) {
        return completedFuture(Collections.unmodifiableList(files));
    }
}
