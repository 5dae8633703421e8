rule: bad-suppression
severity: warning
summary: A suppression comment lacks its rule or its reason, or names no rule that exists.
description: |
  Such a comment silences nothing. The reason is required so that the next reader can tell whether
  it still holds.
wrong: |
  /* pteflow-ignore nonpresent-global */
right: |
  /* pteflow-ignore nonpresent-global: nothing reads this entry back */
fix: "write it as /* pteflow-ignore RULE: reason */"
