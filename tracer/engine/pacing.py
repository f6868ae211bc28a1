"""Whether a partner process pays, judged by timing the batches as they go.

On an idle core it nearly halves the time. Once another program takes that core, waiting for the
partner is slower than working alone. So the choice is never final.
"""

import math

FIRST_WAIT, LONGEST_WAIT = 0.004, 1.0  # seconds of work alone before a trial
FIRST_CREDIT, MOST_CREDIT = 0.005, 0.03  # seconds that a partner may lose, so a hiccup is forgiven


class Pacing:
    def __init__(self) -> None:
        self.wants_partner = False
        self.pace_alone = math.inf  # seconds a batch
        self.wait = self.patience = FIRST_WAIT
        self.credit = 0.0

    def record(self, seconds: float) -> None:
        """The time of a batch that was done as `wants_partner` said."""
        if not self.wants_partner:
            self.pace_alone = min(self.pace_alone, seconds)
            self.wait -= seconds
            self.wants_partner, self.credit = self.wait <= 0, FIRST_CREDIT
            return
        self.credit += self.pace_alone - seconds
        if self.credit >= MOST_CREDIT:
            self.credit, self.patience = MOST_CREDIT, FIRST_WAIT
        elif self.credit < 0:
            self.wait = self.patience = min(4 * self.patience, LONGEST_WAIT)
            self.wants_partner, self.pace_alone = False, math.inf
