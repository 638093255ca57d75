detect:
  - name: replaced
    severity: error
    pitfall: first-block-lost
    mended-by: one-block
    each: source.duplicates
    when: has(item.path)
    at: ${{ item.path }}
    message: >-
      The key `${{ item.key }}` is in this map twice, with different values. kubectl keeps the last and drops the first
      without a word, and stricter tools refuse the file.
    fix: Merge the two into one `${{ item.key }}`.
