// Tests that this machine could not run, as when it has no browser.
import type { CheckOutcome, NotChecked } from '@oguard/model';
import { groupBy, listed } from '@oguard/util';

/** One entry for each command. */
export function uncheckedTests(checkOutcomes: CheckOutcome[]): NotChecked[] {
  const lacking = checkOutcomes.filter(({ result }) => result?.unchecked);
  return Array.from(
    groupBy(lacking, ({ check }) => check.command.id),
    ([id, group]) => {
      const { reason, nextAction } = group[0].result!.unchecked!;
      const files = group.flatMap(({ check }) => check.files);
      return {
        id,
        reason: `${reason}, so the tests that need it did not run${files.length > 0 ? `, in ${listed(files)}` : ''}. ${nextAction}`,
      };
    },
  );
}
