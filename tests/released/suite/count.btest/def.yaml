steps:
  - count:
      - shell: wc -l words.txt | tee count.txt
      - diff: result/count.txt reference/count.txt
