/* Puts the image, whose path the build defines, among the binary's read-only data. */

  .section .rodata
  .balign 64
  .global gyre_image_start, gyre_image_end
  .hidden gyre_image_start, gyre_image_end
gyre_image_start:
  .incbin GYRE_IMAGE_PATH
gyre_image_end:

  .section .note.GNU-stack, "", @progbits
