format: 2
title: Commands whose output is not to be shown
kuttl: kuttl
