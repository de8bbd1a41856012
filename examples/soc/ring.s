# Each round sorts random numbers, hashes them and sends the hash to the next node. The words that have come from the
# previous node go into the generator, so a word that is one cycle early or late can change all that follows.

        .equ  COUNT, 16
        li    s0, 0x80000000      # the table
        li    s1, COUNT
        slli  s1, s1, 2
        add   s1, s1, s0          # its end
        li    s2, 0xFFFFFF00      # the mailbox
        li    s3, SEED            # the generator

round:  mv    a0, s0
insert: slli  t0, s3, 13          # xorshift
        xor   s3, s3, t0
        srli  t0, s3, 17
        xor   s3, s3, t0
        slli  t0, s3, 5
        xor   s3, s3, t0
        mv    a1, a0
shift:  beq   a1, s0, store
        lw    t0, -4(a1)
        bgeu  s3, t0, store
        sw    t0, 0(a1)
        addi  a1, a1, -4
        j     shift
store:  sw    s3, 0(a1)
        addi  a0, a0, 4
        bne   a0, s1, insert

        mv    a0, s0
        mv    a2, zero
hash:   lw    t0, 0(a0)           # times 31, plus the next number
        slli  t1, a2, 5
        sub   a2, t1, a2
        add   a2, a2, t0
        addi  a0, a0, 4
        bne   a0, s1, hash
        sw    a2, 0(s2)

drain:  lw    t0, 4(s2)
        beqz  t0, round
        lw    t0, 0(s2)
        add   s3, s3, t0
        j     drain
