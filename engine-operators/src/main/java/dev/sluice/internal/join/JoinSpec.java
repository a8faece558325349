package dev.sluice.internal.join;

import dev.sluice.error.ErrorCode;
import dev.sluice.error.SluiceException;
import dev.sluice.expression.Expression;
import dev.sluice.internal.join.match.JoinKey;
import dev.sluice.internal.join.match.JoinType;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * A join as it was written, before its names are looked up.
 *
 * @param keys a null-aware key is the last
 * @param mark the column that a mark join adds
 */
public record JoinSpec(
        JoinType type,
        List<Key> keys,
        @Nullable Expression residual,
        @Nullable String mark) {
    /** Two columns that must be equal. */
    public record Key(String probe, String build, JoinKey.Nulls nulls) {}

    public JoinSpec with(Key key) {
        if (key.nulls() == JoinKey.Nulls.UNKNOWN
                && (isNullAware() || (type != JoinType.ANTI && type != JoinType.MARK))) {
            throw new SluiceException(
                    ErrorCode.INVALID_ARGUMENT,
                    "\"" + key.probe()
                            + "\" cannot be a null-aware key: only anti and mark joins take one, and only one");
        }
        List<Key> more = new ArrayList<>(keys);
        more.add(isNullAware() ? keys.size() - 1 : keys.size(), key);
        return new JoinSpec(type, List.copyOf(more), residual, mark);
    }

    public JoinSpec where(Expression condition) {
        return new JoinSpec(type, keys, residual == null ? condition : residual.and(condition), mark);
    }

    public boolean isNullAware() {
        return keys.stream().anyMatch(key -> key.nulls() == JoinKey.Nulls.UNKNOWN);
    }
}
