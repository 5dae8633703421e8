rule: stale-suppression
severity: note
summary: A suppression comment silences nothing.
description: |
  The code was mended or has moved, and the comment would hide the next mistake in that place.
  Another configuration may still need it: pteflow report drops the note if any of the runs that it
  merges does.
wrong: |
  /* pteflow-ignore nonpresent-global: nothing reads this entry back */
  pte_clear(&init_mm, address, ptep);
right: |
  pte_clear(&init_mm, address, ptep);
fix: delete it, unless another configuration or engine needs it
