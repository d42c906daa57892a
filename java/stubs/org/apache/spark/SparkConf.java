package org.apache.spark;

public class SparkConf {}
